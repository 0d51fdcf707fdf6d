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
impl RaiseFirstFuture {
    /// Polls the future; with no context, cancels it.
    unsafe fn resume(
        _future: *mut RaiseFirstFuture,
        _context: ::core::option::Option<&mut ::core::task::Context<'_>>,
    ) -> ::core::task::Poll<[u8; 3]> {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, frame, probed, state, value};
            let frame = ::unsugar::machine::witness(&|| { __raise_first_witness() })
                .__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(
                &|| { __raise_first_probe() },
            );
            let scores = &frame.first(probed.0).held(State::State1..=State::State1);
            let first = &scores.next(probed.1).plain();
            let fut1 = &first.next(probed.2).held(State::State1..=State::State1);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                scores.set([1, 2, 3]);
                                first.set(&mut (*scores.place())[0]);
                                fut1.start(yield_now());
                                state = frame.enter(State::State1);
                            }
                            State::State1 => {
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                value;
                                *(*first.place()) += 10;
                                return frame.finish(scores.take());
                            }
                            State::Done => frame.polled_again(&"raise_first"),
                        }
                    }
                });
            #[repr(u8)]
            enum State {
                Start,
                State1,
                Done,
            }
        }
    }
}
impl ::core::future::Future for RaiseFirstFuture {
    type Output = [u8; 3];
    #[inline]
    fn poll(
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        unsafe { ::unsugar::machine::poll(self, _context, Self::resume) }
    }
}
fn raise_first() -> RaiseFirstFuture {
    RaiseFirstFuture::Start
}
impl ::core::ops::Drop for RaiseFirstFuture {
    #[inline]
    fn drop(&mut self) {
        match self {
            Self::Start { .. } | Self::Done => {}
            _ => _ = unsafe { Self::resume(self, ::core::option::Option::None) },
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for RaiseFirstFuture
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl ::unsugar::machine::Machine for RaiseFirstFuture {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "raise_first",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &[]),
            ("State1", ::core::line!(), "yield_now()", &["scores", "first"]),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl ::core::fmt::Debug for RaiseFirstFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl ::core::marker::Send for RaiseFirstFuture
where
    for<'__any> RaiseFirstFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl ::core::marker::Sync for RaiseFirstFuture
where
    for<'__any> RaiseFirstFuture_native: ::unsugar::machine::IsSync,
{}
impl ::core::panic::UnwindSafe for RaiseFirstFuture
where
    for<'__any> RaiseFirstFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type RaiseFirstFuture_native = ::unsugar::machine::Native<
    {
        ::unsugar::machine::auto_traits_of(
            &|| {
                use ::unsugar::machine::Neither as _;
                let _native = ::unsugar::machine::AutoTraits::of(
                    &unsafe { __raise_first_witness() },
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
type RaiseFirstFuture_scores = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_LAYOUTS[0].size },
    { RaiseFirstFuture_LAYOUTS[0].align },
>;
type RaiseFirstFuture_first = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_LAYOUTS[1].size },
    { RaiseFirstFuture_LAYOUTS[1].align },
>;
type RaiseFirstFuture_fut1 = ::unsugar::machine::Inferred<
    { RaiseFirstFuture_LAYOUTS[2].size },
    { RaiseFirstFuture_LAYOUTS[2].align },
>;
const RaiseFirstFuture_LAYOUTS: [::unsugar::machine::Layout; 3] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe {
        ::unsugar::machine::conjure_result(&|| { __raise_first_probe() })
    };
    [probed.0.layout(), probed.1.layout(), probed.2.layout()]
};
async fn __raise_first_witness<'__witness>() -> [u8; 3] {
    ({
        let mut scores = [1, 2, 3];
        let first = &mut scores[0];
        yield_now().await;
        *first += 10;
        scores
    })
}
fn __raise_first_probe() -> (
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
        let frame = &::unsugar::machine::witness(&|| { __raise_first_witness() })
            .__passed()
            .probe::<::core::task::Poll<[u8; 3]>>();
        let scores = &frame.slot();
        let first = &frame.slot();
        let fut1 = &frame.slot();
        let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
        let _ = frame
            .run(|()| {
                loop {}
                {
                    scores.set([1, 2, 3]);
                    first.set(&mut (*scores.place())[0]);
                    fut1.start(yield_now());
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    *(*first.place()) += 10;
                    return frame.finish(scores.take());
                }
                loop {}
            });
        (scores.ty(), first.ty(), fut1.ty())
    }
}
fn __raise_first_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __raise_first_in_an_impl_needs_unsugar_on_the_impl_block;
}
