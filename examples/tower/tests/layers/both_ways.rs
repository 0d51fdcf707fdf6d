//! The same tests for the hand-written `Authorise` and for the annotated one.

use std::sync::Arc;
use std::time::Duration;

use tokio::time::{self, sleep};
use tower::{Service, ServiceExt};

use crate::mock::Step::{Answer, Fail, Hang, Stall};
use crate::mock::{Backend, Request, SECOND};
use crate::{ask, nested};

/// Takes a second, and refuses "stranger".
async fn check(request: Request) -> Result<Request, String> {
    sleep(SECOND).await;
    if &*request == "stranger" { Err("go away".to_owned()) } else { Ok(request) }
}

/// Tests whichever `Authorise` and `AuthoriseFuture` are in scope.
macro_rules! tests {
    () => {
        use super::*;

        #[tokio::test(start_paused = true)]
        async fn only_an_authorised_request_reaches_the_backend() {
            let backend = Backend::new(&[Answer, Fail]);
            let service = Authorise::new(backend.clone(), check);
            assert_eq!(ask(service.clone(), "stranger").await, "go away");
            assert_eq!(ask(service.clone(), "friend").await, "re: friend");
            assert_eq!(ask(service, "friend").await, "failed");
            assert_eq!(backend.log(), ["2 call", "3 end", "4 call", "5 end"]);
        }

        #[tokio::test(start_paused = true)]
        async fn cancelling_in_any_state_releases_everything() {
            let checking = (500, &[][..]);
            let calling = (3_000, &["1 call", "3 end"][..]);
            let pausing = (9_000, &["1 call", "6 end"][..]);
            let awaiting_readiness = (30_000, &["1 call", "6 end"][..]);
            for (milliseconds, log) in [checking, calling, pausing, awaiting_readiness] {
                let (backend, request) = (Backend::new(&[Hang, Stall]), Request::from("hello"));
                let service = Authorise::new(nested(&backend), check);
                let mut future = Box::pin(service.oneshot(request.clone()));
                time::timeout(Duration::from_millis(milliseconds), &mut future).await.unwrap_err();
                assert!(backend.holders() > 0 && Arc::strong_count(&request) > 1);

                drop(future);
                assert_eq!((backend.holders(), Arc::strong_count(&request)), (0, 1));
                assert_eq!(backend.log(), log, "after {milliseconds} ms");
            }
        }

        #[tokio::test(start_paused = true)]
        async fn an_unpolled_future_has_not_called_the_backend() {
            let (backend, request) = (Backend::new(&[Answer]), Request::from("hello"));
            drop(
                Authorise::new(backend.clone(), check).ready().await.unwrap().call(request.clone()),
            );
            assert_eq!((backend.holders(), Arc::strong_count(&request)), (0, 1));
            assert!(backend.log().is_empty());
        }

        #[tokio::test(start_paused = true)]
        async fn the_future_can_move_between_polls() {
            let backend = Backend::new(&[Answer]);
            let mut service = Authorise::new(backend.clone(), |it| Box::pin(check(it)));
            let mut home = Box::new(service.ready().await.unwrap().call("friend".into()));
            // Once during the check, and once during the call.
            for _ in 0..2 {
                time::timeout(SECOND * 3 / 4, &mut *home).await.unwrap_err();
                home = Box::new(*home);
            }
            assert_eq!(home.await.unwrap(), "re: friend");
            assert_eq!(backend.log(), ["1 call", "2 end"]);
        }

        #[test]
        fn the_type_asks_only_for_what_its_fields_need() {
            fn is_send<T: Send>() {}
            fn is_unpin<T: Unpin>() {}
            // `F` need not be a future, and neither `S` nor `R` need be `Unpin`.
            fn with_any<S: Service<R, Future: Send + Unpin> + Send, F: Send + Unpin, R>() {
                is_send::<AuthoriseFuture<S, F, R>>();
                is_unpin::<AuthoriseFuture<S, F, R>>();
            }
            with_any::<Backend, u8, Request>();
        }
    };
}

mod by_hand {
    use unsugar_tower::by_hand::{Authorise, AuthoriseFuture};
    tests!();
}

mod unsugared {
    use unsugar_tower::{Authorise, AuthoriseFuture};
    tests!();
}
