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
impl FooFuture {
    /// Polls the future; with no context, cancels it.
    unsafe fn resume(_call: ::unsugar::machine::Call<Self>) -> ::core::task::Poll<i32> {
        #[allow(warnings, unreachable_code, unused_parens)]
        #[allow(path_statements, dangerous_implicit_autorefs)]
        #[allow(never_type_fallback_flowing_into_unsafe)]
        unsafe {
            use ::unsugar::machine::names::*;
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
                        let mut value = fut1.end(value);
                        a.set(value);
                        fut2.start(baz(*a.place()));
                        state = frame.enter(State::State2);
                    }
                    State::State2 => {
                        let Poll::Ready(value) = Future::poll(fut2.pin(), cx) else {
                            return frame.suspend()
                        };
                        let mut value = fut2.end(value);
                        let b = value;
                        return frame.finish(a.take() + b);
                    }
                    State::Done => frame.polled_again(&"foo"),
                }
            }
            #[repr(u8)]
            enum State {
                Start,
                State1,
                State2,
                Done,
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
            Self::resume(::unsugar::machine::Call::poll(&mut self, _context))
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
        unsafe { ::unsugar::machine::cancel(self, Self::resume) }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for FooFuture
where
    for<'__any> (): ::unsugar::machine::Moves,
{}
unsafe impl ::unsugar::machine::Machine for FooFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source(
            "foo",
            ::core::file!(),
        )
        .states([
            ("Start", ::core::line!(), "", &[]),
            ("State1", ::core::line!(), "bar()", &[]),
            ("State2", ::core::line!(), "baz(a)", &["a"]),
            ("Done", ::core::line!(), "", &[]),
        ]);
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
const FooFuture_FIELDS: [::unsugar::machine::Layout; 3] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe { ::unsugar::machine::conjure_result(&|| { __foo_probe() }) };
    let _layouts = [probed.0.layout(), probed.1.layout(), probed.2.layout()];
    ::unsugar::machine::like_native(probed.3, _layouts)
};
async fn __foo_witness<'__witness>() -> i32 {
    ({
        let a = bar().await;
        let b = baz(a).await;
        a + b
    })
}
fn __foo_probe() -> (
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    impl ::unsugar::machine::AutoTraits,
) {
    #[allow(warnings, unreachable_code, unused_parens)]
    #[allow(path_statements, dangerous_implicit_autorefs)]
    #[allow(never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__foo_witness());
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness.__passed().probe::<::core::task::Poll<i32>>();
        let a = frame.slot();
        let fut1 = frame.slot();
        let fut2 = frame.slot();
        frame
            .run(|| {
                loop {}
                {
                    fut1.start(bar());
                }
                {
                    let mut value = fut1.output();
                    a.set(value);
                    fut2.start(baz(*a.place()));
                }
                {
                    let mut value = fut2.output();
                    let b = value;
                    return frame.finish(a.take() + b);
                }
                loop {}
            });
        (fut1.ty(), a.ty(), fut2.ty(), _witness)
    }
}
fn __foo_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __foo_in_an_impl_needs_unsugar_on_the_impl_block;
}
