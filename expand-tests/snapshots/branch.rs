/// The future of `price`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum PriceFuture {
    Start { is_cached: ::unsugar::machine::Field<bool> },
    /// Awaiting `yield_now()`.
    State1 { fut: PriceFuture_fut1 },
    /// Awaiting `yield_now()`.
    State2 { fut: PriceFuture_fut2 },
    /// Awaiting `yield_now()`.
    State3 { fut: PriceFuture_fut3 },
    Done,
}
impl PriceFuture {
    /// Polls the future; with no context, cancels it.
    unsafe fn resume(
        _future: *mut PriceFuture,
        _context: ::core::option::Option<&mut ::core::task::Context<'_>>,
    ) -> ::core::task::Poll<u32> {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, frame, probed, state, value};
            let frame = ::unsugar::machine::witness(
                    &|| { __price_witness(::unsugar::machine::any()) },
                )
                .__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(
                &|| { __price_probe(::unsugar::machine::any()) },
            );
            let is_cached = &frame
                .first(::unsugar::machine::Ty::<bool>::new())
                .typed()
                .scalar();
            let fut2 = &frame.first(probed.1).held(State::State2..=State::State2);
            let fut3 = &frame.first(probed.2).held(State::State3..=State::State3);
            let fut1 = &frame.first(probed.0).held(State::State1..=State::State1);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                if *is_cached.place() {
                                    fut1.start(yield_now());
                                    state = frame.enter(State::State1);
                                } else {
                                    fut2.start(yield_now());
                                    state = frame.enter(State::State2);
                                }
                            }
                            State::State1 => {
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                value;
                                return frame.finish(10);
                            }
                            State::State2 => {
                                let ::core::task::Poll::Ready(mut value) = fut2.poll(cx)
                                else { return frame.suspend() };
                                value;
                                fut3.start(yield_now());
                                state = frame.enter(State::State3);
                            }
                            State::State3 => {
                                let ::core::task::Poll::Ready(mut value) = fut3.poll(cx)
                                else { return frame.suspend() };
                                value;
                                return frame.finish(12);
                            }
                            State::Done => frame.polled_again(&"price"),
                        }
                    }
                });
            #[repr(u8)]
            enum State {
                Start,
                State1,
                State2,
                State3,
                Done,
            }
        }
    }
}
impl ::core::future::Future for PriceFuture {
    type Output = u32;
    #[inline]
    fn poll(
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        unsafe { ::unsugar::machine::poll(self, _context, Self::resume) }
    }
}
fn price(is_cached: bool) -> PriceFuture {
    unsafe {
        PriceFuture::Start {
            is_cached: ::unsugar::machine::Field::new(is_cached),
        }
    }
}
impl ::core::ops::Drop for PriceFuture {
    #[inline]
    fn drop(&mut self) {
        match self {
            Self::Start { is_cached: _argument0, .. } => {
                let _arguments = unsafe { (_argument0.take(),) };
            }
            Self::Done => {}
            _ => _ = unsafe { Self::resume(self, ::core::option::Option::None) },
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for PriceFuture
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl ::unsugar::machine::Machine for PriceFuture {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "price",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &["is_cached"]),
            ("State1", ::core::line!(), "yield_now()", &[]),
            ("State2", ::core::line!(), "yield_now()", &[]),
            ("State3", ::core::line!(), "yield_now()", &[]),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl ::core::fmt::Debug for PriceFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl ::core::marker::Send for PriceFuture
where
    for<'__any> PriceFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl ::core::marker::Sync for PriceFuture
where
    for<'__any> PriceFuture_native: ::unsugar::machine::IsSync,
{}
impl ::core::panic::UnwindSafe for PriceFuture
where
    for<'__any> PriceFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type PriceFuture_native = ::unsugar::machine::Native<
    {
        ::unsugar::machine::auto_traits_of(
            &|| {
                use ::unsugar::machine::Neither as _;
                let _native = ::unsugar::machine::AutoTraits::of(
                    &unsafe { __price_witness(::unsugar::machine::any::<bool>()) },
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
type PriceFuture_fut1 = ::unsugar::machine::Inferred<
    { PriceFuture_LAYOUTS[0].size },
    { PriceFuture_LAYOUTS[0].align },
>;
type PriceFuture_fut2 = ::unsugar::machine::Inferred<
    { PriceFuture_LAYOUTS[1].size },
    { PriceFuture_LAYOUTS[1].align },
>;
type PriceFuture_fut3 = ::unsugar::machine::Inferred<
    { PriceFuture_LAYOUTS[2].size },
    { PriceFuture_LAYOUTS[2].align },
>;
const PriceFuture_LAYOUTS: [::unsugar::machine::Layout; 3] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe {
        ::unsugar::machine::conjure_result(
            &|| { __price_probe(::unsugar::machine::any()) },
        )
    };
    [probed.0.layout(), probed.1.layout(), probed.2.layout()]
};
async fn __price_witness<'__witness>(is_cached: bool) -> u32 {
    ({
        if is_cached {
            yield_now().await;
            10
        } else {
            yield_now().await;
            yield_now().await;
            12
        }
    })
}
fn __price_probe(
    is_cached: bool,
) -> (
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
        let frame = &::unsugar::machine::witness(&|| { __price_witness(is_cached) })
            .__passed()
            .probe::<::core::task::Poll<u32>>();
        let _is_cached_given = is_cached;
        let is_cached = &frame.slot();
        is_cached.set(_is_cached_given);
        let fut2 = &frame.slot();
        let fut3 = &frame.slot();
        let fut1 = &frame.slot();
        let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
        let _ = frame
            .run(|()| {
                loop {}
                {
                    if *is_cached.place() {
                        fut1.start(yield_now());
                    } else {
                        fut2.start(yield_now());
                    }
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    return frame.finish(10);
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut2.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    fut3.start(yield_now());
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut3.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    return frame.finish(12);
                }
                loop {}
            });
        (fut1.ty(), fut2.ty(), fut3.ty())
    }
}
fn __price_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __price_in_an_impl_needs_unsugar_on_the_impl_block;
}
