//! One call through each of the tower example's layers, through the same code as a boxed native
//! future, and through the hand-written layer of tower or tower-http.

mod backend;
mod boxed;

use shapes::Shape;

/// Defines the subjects for whichever `Retry`, `Timeout` and `Authorise` are in scope.
macro_rules! calls {
    () => {
        use tower::Service;

        use crate::backend::*;

        shapes::subjects! {
            tower_retry(service: Retry<OneRetry, Backend> = Retry::new(OneRetry, Backend)) =>
                service.call(Job::new(Luck::Good));
            tower_retry_after_error(service: Retry<OneRetry, Backend> = Retry::new(OneRetry, Backend)) =>
                service.call(Job::new(Luck::Bad));
            tower_timeout(service: Timeout<Backend> = Timeout::new(Backend, limit())) =>
                service.call(Job::new(Luck::Good));
            tower_authorise(service: Authorise<Backend, Check> = Authorise::new(Backend, CHECK)) =>
                service.call(http::Request::new(()));
            tower_nested(
                service: Retry<OneRetry, Timeout<Backend>> =
                    Retry::new(OneRetry, Timeout::new(Backend, limit()))
            ) => service.call(Job::new(Luck::Good));
        }
    };
}

mod in_a_box {
    use crate::boxed::{Authorise, Retry, Timeout};
    calls!();
}

mod unsugared {
    use unsugar_tower::{Authorise, Retry, Timeout};
    calls!();
}

mod by_hand {
    use tower::retry::Retry;
    use tower::timeout::Timeout;
    use tower_http::auth::AsyncRequireAuthorization as Authorise;
    calls!();
}

pub fn shapes() -> Vec<Shape> {
    Shape::zip(in_a_box::subjects(), unsugared::subjects(), by_hand::subjects())
}
