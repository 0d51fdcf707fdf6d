/// The future of `retry`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum RetryFuture {
    Start { limit: ::unsugar::machine::Field<u32> },
    /// Awaiting `yield_now()`.
    State1 {
        limit: ::unsugar::machine::Field<u32>,
        attempts: RetryFuture_attempts,
        fut: RetryFuture_fut1,
    },
    Done,
}
/// Polls the future; with no context, cancels it.
unsafe fn __retry_resume(
    _call: ::unsugar::machine::Call<RetryFuture>,
) -> ::core::task::Poll<u32> {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let frame = ::unsugar::machine::witness(
                &|| { __retry_witness(::unsugar::machine::any()) },
            )
            .__passed();
        let frame = &frame.frame(&_call, State::Done);
        let limit = &frame.first(::unsugar::machine::Ty::<u32>::new()).typed().scalar();
        let attempts = &limit.next(RetryFuture_attempts::TY).scalar();
        let fut1 = &attempts.next(RetryFuture_fut1::TY).only_in(State::State1);
        let ::core::option::Option::Some(cx) = _call.context() else {
            return frame.cancel()
        };
        let mut state = frame.begin();
        loop {
            match state {
                State::Start => {
                    (attempts).set(0);
                    state = State::Loop1;
                }
                State::Loop1 => {
                    if *attempts.place() < *limit.place() {
                        fut1.start(yield_now());
                        state = frame.enter(State::State1);
                    } else {
                        state = State::AfterLoop1;
                    }
                }
                State::State1 => {
                    let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                        return frame.suspend()
                    };
                    {
                        fut1.end(value);
                        *attempts.place() += 1;
                    };
                    state = State::Loop1;
                }
                State::AfterLoop1 => {
                    return frame.finish(*attempts.place());
                }
                State::Done => frame.polled_again(&"retry"),
            }
        }
        #[repr(u8)]
        enum State {
            Start,
            State1,
            Done,
            Loop1,
            AfterLoop1,
        }
    }
}
impl ::core::future::Future for RetryFuture {
    type Output = u32;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            __retry_resume(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
    }
}
fn retry(limit: u32) -> RetryFuture {
    unsafe {
        RetryFuture::Start {
            limit: ::unsugar::machine::Field::new(limit),
        }
    }
}
impl ::core::ops::Drop for RetryFuture {
    #[inline]
    fn drop(&mut self) {
        unsafe { ::unsugar::machine::cancel(self, __retry_resume) }
    }
}
impl ::core::marker::Unpin for RetryFuture
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl ::unsugar::machine::Machine for RetryFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        3,
    >("retry", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &["limit"]),
                ("State1", ::core::line!(), "yield_now()", &["limit", "attempts"]),
            ],
        );
}
impl ::core::fmt::Debug for RetryFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type RetryFuture_attempts = ::unsugar::machine::Inferred<
    { RetryFuture_FIELDS[0].size },
    { RetryFuture_FIELDS[0].class },
>;
type RetryFuture_fut1 = ::unsugar::machine::Inferred<
    { RetryFuture_FIELDS[1].size },
    { RetryFuture_FIELDS[1].class },
>;
const RetryFuture_FIELDS: [::unsugar::machine::Layout; 2] = ::unsugar::machine::layouts(
    &|| { __retry_probe(::unsugar::machine::any()).0 },
);
async fn __retry_witness<'__witness>(limit: u32) -> u32 {
    ({
        let mut attempts = 0;
        while attempts < limit {
            yield_now().await;
            attempts += 1;
        }
        attempts
    })
}
fn __retry_probe(limit: u32) -> (impl ::unsugar::machine::Measure,) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__retry_witness(limit));
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness.__passed().probe::<::core::task::Poll<u32>>();
        let _limit_given = limit;
        let limit = frame.slot().set(_limit_given);
        let (attempts, fut1) = (frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                (attempts).set(0);
                if *attempts.place() < *limit.place() {
                    fut1.start(yield_now());
                } else {}
                {
                    fut1.output();
                    *attempts.place() += 1;
                };
                return frame.finish(*attempts.place());
            });
        ((attempts.ty(), fut1.ty(), _witness),)
    }
}
use ::unsugar::machine::nothing as __retry_in_an_impl_needs_unsugar_on_the_impl_block;
__retry_in_an_impl_needs_unsugar_on_the_impl_block! {}
