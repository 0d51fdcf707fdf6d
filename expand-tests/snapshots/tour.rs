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
    unsafe fn resume(
        _future: *mut FooFuture,
        _context: ::core::option::Option<&mut ::core::task::Context<'_>>,
    ) -> ::core::task::Poll<i32> {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, frame, probed, state, value};
            let frame = ::unsugar::machine::witness(&|| { __foo_witness() }).__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(&|| { __foo_probe() });
            let a = &frame.first(probed.1).held(State::State2..=State::State2);
            let fut1 = &frame.first(probed.0).held(State::State1..=State::State1);
            let fut2 = &a.next(probed.2).held(State::State2..=State::State2);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                fut1.start(bar());
                                state = frame.enter(State::State1);
                            }
                            State::State1 => {
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                a.set(value);
                                fut2.start(baz(*a.place()));
                                state = frame.enter(State::State2);
                            }
                            State::State2 => {
                                let ::core::task::Poll::Ready(mut value) = fut2.poll(cx)
                                else { return frame.suspend() };
                                let b = value;
                                return frame.finish(a.take() + b);
                            }
                            State::Done => frame.polled_again(&"foo"),
                        }
                    }
                });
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
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        unsafe { ::unsugar::machine::poll(self, _context, Self::resume) }
    }
}
fn foo() -> FooFuture {
    FooFuture::Start
}
impl ::core::ops::Drop for FooFuture {
    #[inline]
    fn drop(&mut self) {
        match self {
            Self::Start { .. } | Self::Done => {}
            _ => _ = unsafe { Self::resume(self, ::core::option::Option::None) },
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for FooFuture
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl ::unsugar::machine::Machine for FooFuture {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "foo",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &[]),
            ("State1", ::core::line!(), "bar()", &[]),
            ("State2", ::core::line!(), "baz(a)", &["a"]),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl ::core::fmt::Debug for FooFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl ::core::marker::Send for FooFuture
where
    for<'__any> FooFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl ::core::marker::Sync for FooFuture
where
    for<'__any> FooFuture_native: ::unsugar::machine::IsSync,
{}
impl ::core::panic::UnwindSafe for FooFuture
where
    for<'__any> FooFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type FooFuture_native = ::unsugar::machine::Native<
    {
        ::unsugar::machine::auto_traits_of(
            &|| {
                use ::unsugar::machine::Neither as _;
                let _native = ::unsugar::machine::AutoTraits::of(
                    &unsafe { __foo_witness() },
                );
                (
                    _native.native_send(),
                    _native.native_sync(),
                    _native.native_unwind_safe(),
                )
            },
        )
    },
>;
type FooFuture_fut1 = ::unsugar::machine::Inferred<
    { FooFuture_LAYOUTS[0].size },
    { FooFuture_LAYOUTS[0].align },
>;
type FooFuture_a = ::unsugar::machine::Inferred<
    { FooFuture_LAYOUTS[1].size },
    { FooFuture_LAYOUTS[1].align },
>;
type FooFuture_fut2 = ::unsugar::machine::Inferred<
    { FooFuture_LAYOUTS[2].size },
    { FooFuture_LAYOUTS[2].align },
>;
const FooFuture_LAYOUTS: [::unsugar::machine::Layout; 3] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe { ::unsugar::machine::conjure_result(&|| { __foo_probe() }) };
    [probed.0.layout(), probed.1.layout(), probed.2.layout()]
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
) {
    #[allow(
        warnings,
        unreachable_code,
        unused_parens,
        path_statements,
        dangerous_implicit_autorefs
    )]
    unsafe {
        use ::unsugar::machine::names::{cx, frame, probed, state, value};
        loop {}
        let frame = &::unsugar::machine::witness(&|| { __foo_witness() })
            .__passed()
            .probe::<::core::task::Poll<i32>>();
        let a = &frame.slot();
        let fut1 = &frame.slot();
        let fut2 = &frame.slot();
        let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
        let _ = frame
            .run(|()| {
                loop {}
                {
                    fut1.start(bar());
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                        return frame.suspend()
                    };
                    a.set(value);
                    fut2.start(baz(*a.place()));
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut2.poll(cx) else {
                        return frame.suspend()
                    };
                    let b = value;
                    return frame.finish(a.take() + b);
                }
                loop {}
            });
        (fut1.ty(), a.ty(), fut2.ty())
    }
}
fn __foo_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __foo_in_an_impl_needs_unsugar_on_the_impl_block;
}
