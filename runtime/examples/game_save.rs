//! A game's save file, from structs that were written with no thought of protobuf.
//!
//! `cargo run --example game_save` writes a save to bytes, reads it back, and shows what a damaged one says.

use std::collections::{BTreeMap, BTreeSet, VecDeque};
use std::error::Error;
use std::time::Duration;

use tagwire::{Enumeration, Message};

#[derive(Message, Debug, PartialEq)]
#[message(package = "game")]
struct Save {
    #[field(1)]
    player: Player,
    #[field(2)]
    played: Duration,
    /// What lies on each explored tile.
    #[field(3, key = sint)]
    rows: BTreeMap<i16, Vec<Option<Item>>>,
    #[field(4)]
    quests: BTreeSet<String>,
    #[field(5)]
    recent: VecDeque<Action>,
    /// Saves from before there was a setting get the old volume.
    #[field(6, default = 80)]
    volume: u8,
    #[field(skip = true)]
    was_loaded: bool,
}

#[derive(Message, Debug, PartialEq)]
#[message(package = "game", validate = Player::check)]
struct Player {
    #[field(1)]
    position: [f32; 3],
    /// The health that is left, and the most that there can be.
    #[field(2)]
    health: (u16, u16),
    #[field(3)]
    bag: BTreeMap<Item, usize>,
}

impl Player {
    fn check(&self) -> Result<(), &'static str> {
        if self.health.0 <= self.health.1 { Ok(()) } else { Err("more health than there can be") }
    }
}

#[derive(Enumeration, Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
#[enumeration(package = "game")]
enum Item {
    Sword = 1,
    Potion = 2,
}

#[derive(Message, Debug, PartialEq)]
#[message(package = "game")]
enum Action {
    #[field(1)]
    Rested,
    #[field(2)]
    Moved(#[field(1, sint)] i8, #[field(2, sint)] i8),
    #[field(3)]
    Traded {
        #[field(1)]
        gave: Vec<Item>,
        #[field(2)]
        got: Option<Item>,
    },
}

fn main() -> Result<(), Box<dyn Error>> {
    let save = Save {
        player: Player { position: [1.5, 0.0, -4.0], health: (70, 100), bag: [(Item::Potion, 3)].into() },
        played: Duration::from_secs(5400),
        rows: [(-1, vec![None, Some(Item::Sword)])].into(),
        quests: ["the well".to_owned()].into(),
        recent: [Action::Moved(-1, 0), Action::Traded { gave: vec![Item::Sword], got: None }, Action::Rested].into(),
        volume: 0,
        was_loaded: false,
    };
    let mut bytes = save.try_encode_to_vec()?;
    println!("{} bytes", bytes.len());
    assert_eq!(Save::decode(&bytes)?, Save { was_loaded: true, ..save });

    let health = bytes.iter().position(|&byte| byte == 70).ok_or("the health is in the save")?;
    bytes[health] = 120;
    println!("{}", Save::decode(&bytes).err().ok_or("the damage is found")?);
    Ok(())
}
