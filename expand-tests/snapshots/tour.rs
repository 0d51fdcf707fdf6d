/// The future of `foo`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum FooFuture {
    Start,
    /// Awaiting `bar()`.
    State1 { fut: FooFuture_fut1 },
    /// Awaiting `baz(a)`.
    State2 { a: FooFuture_a, fut: FooFuture_fut2 },
    Done,
}
/// Polls the future; with no context, cancels it.
unsafe fn __foo_resume(
    _call: ::unsugar::machine::Call<FooFuture>,
) -> ::core::task::Poll<i32> {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::{TwoAwaits as State, names::*};
        let frame = ::unsugar::machine::witness(&|| { __foo_witness() }).__passed();
        let frame = &frame.frame(&_call, State::Done);
        let a = &frame.first(FooFuture_a::TY).only_in(State::State2);
        let fut1 = &frame.first(FooFuture_fut1::TY).only_in(State::State1);
        let fut2 = &a.next(FooFuture_fut2::TY).only_in(State::State2);
        let ::core::option::Option::Some(cx) = _call.context() else {
            return frame.cancel()
        };
        let mut state = frame.begin();
        loop {
            match state {
                State::Start => {
                    fut1.start(bar());
                    state = frame.enter(State::State1);
                }
                State::State1 => {
                    let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                        return frame.suspend()
                    };
                    a.set(fut1.end(value));
                    fut2.start(baz(*a.place()));
                    state = frame.enter(State::State2);
                }
                State::State2 => {
                    let Poll::Ready(value) = Future::poll(fut2.pin(), cx) else {
                        return frame.suspend()
                    };
                    let b = fut2.end(value);
                    return frame.finish(a.take() + b);
                }
                State::Done => frame.polled_again(&"foo"),
            }
        }
    }
}
impl ::core::future::Future for FooFuture {
    type Output = i32;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            __foo_resume(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
    }
}
fn foo() -> FooFuture {
    FooFuture::Start
}
impl ::core::ops::Drop for FooFuture {
    #[inline]
    fn drop(&mut self) {
        unsafe { ::unsugar::machine::cancel(self, __foo_resume) }
    }
}
impl ::core::marker::Unpin for FooFuture
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl ::unsugar::machine::Machine for FooFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        4,
    >("foo", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &[]),
                ("State1", ::core::line!(), "bar()", &[]),
                ("State2", ::core::line!(), "baz(a)", &["a"]),
            ],
        );
}
impl ::core::fmt::Debug for FooFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type FooFuture_fut1 = ::unsugar::machine::Inferred<
    { FooFuture_FIELDS[0].size },
    { FooFuture_FIELDS[0].class },
>;
type FooFuture_a = ::unsugar::machine::Inferred<
    { FooFuture_FIELDS[1].size },
    { FooFuture_FIELDS[1].class },
>;
type FooFuture_fut2 = ::unsugar::machine::Inferred<
    { FooFuture_FIELDS[2].size },
    { FooFuture_FIELDS[2].class },
>;
const FooFuture_FIELDS: [::unsugar::machine::Layout; 3] = ::unsugar::machine::layouts(
    &|| { __foo_probe().0 },
);
async fn __foo_witness<'__witness>() -> i32 {
    ({
        let a = bar().await;
        let b = baz(a).await;
        a + b
    })
}
fn __foo_probe() -> (impl ::unsugar::machine::Measure,) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__foo_witness());
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness.__passed().probe::<::core::task::Poll<i32>>();
        let (a, fut1, fut2) = (frame.slot(), frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                fut1.start(bar());
                a.set(fut1.output());
                fut2.start(baz(*a.place()));
                let b = fut2.output();
                return frame.finish(a.take() + b);
            });
        ((fut1.ty(), a.ty(), fut2.ty(), _witness),)
    }
}
use ::unsugar::machine::nothing as __foo_in_an_impl_needs_unsugar_on_the_impl_block;
__foo_in_an_impl_needs_unsugar_on_the_impl_block! {}
