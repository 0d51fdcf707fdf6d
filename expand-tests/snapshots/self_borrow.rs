/// The future of `raise_first`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum RaiseFirstFuture {
    Start,
    /// Awaiting `yield_now()`.
    State1 {
        scores: RaiseFirstFuture_scores,
        first: RaiseFirstFuture_first,
        fut: RaiseFirstFuture_fut1,
    },
    Done,
}
/// Polls the future; with no context, cancels it.
unsafe fn __raise_first_resume(
    _call: ::unsugar::machine::Call<RaiseFirstFuture>,
) -> ::core::task::Poll<[u8; 3]> {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::{OneAwait as State, names::*};
        let frame = ::unsugar::machine::witness(&|| { __raise_first_witness() })
            .__passed();
        let frame = &frame.frame(&_call, State::Done);
        let scores = &frame.first(RaiseFirstFuture_scores::TY).only_in(State::State1);
        let first = &scores.next(RaiseFirstFuture_first::TY).plain();
        let fut1 = &first.next(RaiseFirstFuture_fut1::TY).only_in(State::State1);
        let ::core::option::Option::Some(cx) = _call.context() else {
            return frame.cancel()
        };
        let mut state = frame.begin();
        loop {
            match state {
                State::Start => {
                    scores.set([1, 2, 3]);
                    first.set(&mut (*scores.place())[0]);
                    fut1.start(yield_now());
                    state = frame.enter(State::State1);
                }
                State::State1 => {
                    let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut1.end(value);
                    *(*first.place()) += 10;
                    return frame.finish(scores.take());
                }
                State::Done => frame.polled_again(&"raise_first"),
            }
        }
    }
}
impl ::core::future::Future for RaiseFirstFuture {
    type Output = [u8; 3];
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            __raise_first_resume(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
    }
}
fn raise_first() -> RaiseFirstFuture {
    RaiseFirstFuture::Start
}
impl ::core::ops::Drop for RaiseFirstFuture {
    #[inline]
    fn drop(&mut self) {
        unsafe { ::unsugar::machine::cancel(self, __raise_first_resume) }
    }
}
impl ::core::marker::Unpin for RaiseFirstFuture
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl ::unsugar::machine::Machine for RaiseFirstFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        3,
    >("raise_first", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &[]),
                ("State1", ::core::line!(), "yield_now()", &["scores", "first"]),
            ],
        );
}
impl ::core::fmt::Debug for RaiseFirstFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type RaiseFirstFuture_scores = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_FIELDS[0].size },
    { RaiseFirstFuture_FIELDS[0].class },
>;
type RaiseFirstFuture_first = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_FIELDS[1].size },
    { RaiseFirstFuture_FIELDS[1].class },
>;
type RaiseFirstFuture_fut1 = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_FIELDS[2].size },
    { RaiseFirstFuture_FIELDS[2].class },
>;
const RaiseFirstFuture_FIELDS: [::unsugar::machine::Layout; 3] = ::unsugar::machine::layouts(
    &|| { __raise_first_probe().0 },
);
async fn __raise_first_witness<'__witness>() -> [u8; 3] {
    ({
        let mut scores = [1, 2, 3];
        let first = &mut scores[0];
        yield_now().await;
        *first += 10;
        scores
    })
}
fn __raise_first_probe() -> (impl ::unsugar::machine::Measure,) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__raise_first_witness());
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness.__passed().probe::<::core::task::Poll<[u8; 3]>>();
        let (scores, first, fut1) = (frame.slot(), frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                scores.set([1, 2, 3]);
                first.set(&mut (*scores.place())[0]);
                fut1.start(yield_now());
                fut1.output();
                *(*first.place()) += 10;
                return frame.finish(scores.take());
            });
        ((scores.ty(), first.ty(), fut1.ty(), _witness),)
    }
}
use ::unsugar::machine::nothing as __raise_first_in_an_impl_needs_unsugar_on_the_impl_block;
__raise_first_in_an_impl_needs_unsugar_on_the_impl_block! {}
