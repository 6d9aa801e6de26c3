//! Models written for serde, with the derive and the numbers added and no type changed.

use std::collections::{BTreeMap, HashMap};
use std::net::SocketAddr;
use std::num::NonZeroU16;
use std::time::{Duration, SystemTime};

use serde::{Deserialize, Serialize};
use tagwire::{Enumeration, Message};
use uuid::Uuid;

use super::{assert_exports, assert_round_trips};

#[derive(Message, Serialize, Deserialize, Debug, PartialEq)]
#[serde(rename_all = "camelCase")]
struct Order {
    #[field(1)]
    id: OrderId,
    #[field(2)]
    lines: Vec<(String, NonZeroU16, i128)>,
    #[field(3)]
    status: Status,
    #[field(4)]
    currency: [char; 3],
    #[field(5)]
    coupons: Option<Vec<String>>,
    #[field(6)]
    by_warehouse: HashMap<Uuid, Vec<usize>>,
    #[field(7)]
    priority: Priority,
}

#[derive(Message, Serialize, Deserialize, Debug, PartialEq)]
#[message(transparent)]
struct OrderId(Uuid);

#[derive(Message, Serialize, Deserialize, Debug, PartialEq)]
#[serde(tag = "type")]
enum Status {
    #[field(1)]
    Open,
    #[field(2)]
    Shipped {
        #[field(1)]
        carrier: String,
        #[field(2)]
        parcels: u8,
    },
}

#[derive(Enumeration, Serialize, Deserialize, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Priority {
    Normal = 1,
    Express = 2,
}

#[derive(Message, Serialize, Deserialize, Debug, PartialEq)]
struct Envelope<E> {
    #[field(1)]
    at: SystemTime,
    #[field(2)]
    peer: Option<SocketAddr>,
    #[field(3)]
    event: E,
    #[field(4)]
    context: BTreeMap<String, serde_json::Value>,
}

#[derive(Message, Serialize, Deserialize, Debug, PartialEq)]
enum Event {
    #[field(1)]
    Placed(Box<Order>),
    #[field(2)]
    Finished {
        #[field(1)]
        outcome: Result<(), String>,
        #[field(2)]
        took: Duration,
    },
    #[field(3)]
    Counted(BTreeMap<Priority, usize>),
    #[field(4)]
    Batch(Vec<Event>),
}

#[test]
fn orders_and_an_event_log_round_trip_and_export() {
    let id = "67e55044-10b1-426f-9247-bb680e5fe0c8";
    let log = serde_json::json!({
        "at": { "secs_since_epoch": 9, "nanos_since_epoch": 1 },
        "peer": "[::1]:80",
        "context": { "tags": ["a", null] },
        "event": { "Batch": [
            { "Placed": {
                "id": id, "lines": [["tea", 2, -450]], "status": { "type": "Shipped", "carrier": "post", "parcels": 1 },
                "currency": ["E", "U", "R"], "coupons": [], "byWarehouse": { id: [0] }, "priority": "Express",
            } },
            { "Finished": { "outcome": { "Ok": null }, "took": { "secs": 1, "nanos": 5 } } },
            { "Counted": { "Normal": 0 } },
        ] },
    });
    let envelope: Envelope<Event> = serde_json::from_value(log).unwrap();
    assert_round_trips(&envelope);
    assert_exports::<Envelope<Event>>();
}
