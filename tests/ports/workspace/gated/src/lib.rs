//! Packages, serde and services, each behind a feature. The tests pass with any set of features.

include!(concat!(env!("OUT_DIR"), "/mod.rs"));

#[test]
fn a_package_is_there_only_with_its_feature() {
    let present = ["money.v1.Money", "shop.v1.Order", "till.v1.Receipt"].map(|name| registry().message(name).is_some());
    assert_eq!(present, [cfg!(feature = "money-v1"), cfg!(feature = "shop-v1"), cfg!(feature = "till-v1")]);
}

#[test]
fn the_manifest_has_the_features_that_the_root_file_lists() {
    let root = include_str!(concat!(env!("OUT_DIR"), "/mod.rs"));
    let listed: Vec<_> =
        root.lines().filter_map(|line| line.strip_prefix("// ")).filter(|it| it.contains(" = ")).collect();
    assert!(listed.len() == 3 && include_str!("../Cargo.toml").contains(&listed.join("\n")), "{listed:?}");
}

#[cfg(all(feature = "money-v1", feature = "json"))]
#[test]
fn with_its_feature_serde_has_protojson() {
    let (price, text) = (money::v1::Money { currency: 1, cents: 5 }, r#"{"currency":"CURRENCY_EUR","cents":"5"}"#);
    assert_eq!((&*serde_json::to_string(&price).unwrap(), serde_json::from_str(text).unwrap()), (text, price));
}

/// This would conflict with an impl that the output had without its feature.
#[cfg(all(test, feature = "money-v1", not(feature = "json")))]
impl serde::Serialize for money::v1::Money {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_i64(self.cents)
    }
}

#[cfg(all(test, feature = "grpc"))]
mod grpc {
    use std::sync::Arc;

    use tonic::{Code, Request, Response, Status};

    use super::shop::v1::Order;
    use super::till::v1::brew_svc_service_client::BrewSvcServiceClient;
    use super::till::v1::brew_svc_service_server::BrewSvcServiceServer;
    use super::till::v1::{BrewSvcService, Receipt};

    struct Kettle;

    #[tonic::async_trait]
    impl BrewSvcService for Kettle {
        async fn brew(self: Arc<Self>, order: Request<Order>) -> Result<Response<Receipt>, Status> {
            Ok(Response::new(Receipt { order: Some(order.into_inner()), paid: None }))
        }
    }

    #[tokio::test]
    async fn a_client_calls_a_server_with_no_transport() {
        let mut client = BrewSvcServiceClient::new(BrewSvcServiceServer::new(Kettle));
        let order = Order { price: None, wanted: 1 };
        assert_eq!(client.brew(order).await.unwrap().into_inner().order, Some(order));
        let status = client.watch(tonic::codegen::tokio_stream::iter([()])).await.unwrap_err();
        assert_eq!(status.code(), Code::Unimplemented);
    }
}
