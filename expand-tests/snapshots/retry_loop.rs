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
impl RetryFuture {
    /// Polls the future; with no context, cancels it.
    unsafe fn resume(
        _future: *mut RetryFuture,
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
                    &|| { __retry_witness(::unsugar::machine::any()) },
                )
                .__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(
                &|| { __retry_probe(::unsugar::machine::any()) },
            );
            let limit = &frame
                .first(::unsugar::machine::Ty::<u32>::new())
                .typed()
                .scalar();
            let attempts = &limit.next(probed.0).scalar();
            let fut1 = &attempts.next(probed.1).held(State::State1..=State::State1);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                attempts.set(0);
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
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                {
                                    value;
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
                });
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
}
impl ::core::future::Future for RetryFuture {
    type Output = u32;
    #[inline]
    fn poll(
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        unsafe { ::unsugar::machine::poll(self, _context, Self::resume) }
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
        match self {
            Self::Start { limit: _argument0, .. } => {
                let _arguments = unsafe { (_argument0.take(),) };
            }
            Self::Done => {}
            _ => _ = unsafe { Self::resume(self, ::core::option::Option::None) },
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for RetryFuture
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl ::unsugar::machine::Machine for RetryFuture {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "retry",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &["limit"]),
            ("State1", ::core::line!(), "yield_now()", &["limit", "attempts"]),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl ::core::fmt::Debug for RetryFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl ::core::marker::Send for RetryFuture
where
    for<'__any> RetryFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl ::core::marker::Sync for RetryFuture
where
    for<'__any> RetryFuture_native: ::unsugar::machine::IsSync,
{}
impl ::core::panic::UnwindSafe for RetryFuture
where
    for<'__any> RetryFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type RetryFuture_native = ::unsugar::machine::Native<
    {
        ::unsugar::machine::auto_traits_of(
            &|| {
                use ::unsugar::machine::Neither as _;
                let _native = ::unsugar::machine::AutoTraits::of(
                    &unsafe { __retry_witness(::unsugar::machine::any::<u32>()) },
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
type RetryFuture_attempts = ::unsugar::machine::Inferred<
    { RetryFuture_LAYOUTS[0].size },
    { RetryFuture_LAYOUTS[0].align },
>;
type RetryFuture_fut1 = ::unsugar::machine::Inferred<
    { RetryFuture_LAYOUTS[1].size },
    { RetryFuture_LAYOUTS[1].align },
>;
const RetryFuture_LAYOUTS: [::unsugar::machine::Layout; 2] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe {
        ::unsugar::machine::conjure_result(
            &|| { __retry_probe(::unsugar::machine::any()) },
        )
    };
    [probed.0.layout(), probed.1.layout()]
};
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
fn __retry_probe(
    limit: u32,
) -> (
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
        let frame = &::unsugar::machine::witness(&|| { __retry_witness(limit) })
            .__passed()
            .probe::<::core::task::Poll<u32>>();
        let _limit_given = limit;
        let limit = &frame.slot();
        limit.set(_limit_given);
        let attempts = &frame.slot();
        let fut1 = &frame.slot();
        let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
        let _ = frame
            .run(|()| {
                loop {}
                {
                    attempts.set(0);
                }
                {
                    if *attempts.place() < *limit.place() {
                        fut1.start(yield_now());
                    } else {}
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                        return frame.suspend()
                    };
                    {
                        value;
                        *attempts.place() += 1;
                    };
                }
                {
                    return frame.finish(*attempts.place());
                }
                loop {}
            });
        (attempts.ty(), fut1.ty())
    }
}
fn __retry_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __retry_in_an_impl_needs_unsugar_on_the_impl_block;
}
