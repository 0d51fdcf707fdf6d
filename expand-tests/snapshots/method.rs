/// The future of `Connection::read_frame`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
#[non_exhaustive]
#[allow(
    missing_docs,
    private_interfaces,
    private_bounds,
    unnameable_types,
    unreachable_pub
)]
pub enum ConnectionReadFrameFuture<'a> {
    Start { this: ::unsugar::machine::Field<&'a mut Connection> },
    /// Awaiting `self.stream.read_into(&mut self.buffer)`.
    #[doc(hidden)]
    State1 {
        this: ::unsugar::machine::Field<&'a mut Connection>,
        fut: ConnectionReadFrameFuture_fut1,
    },
    Done,
}
#[allow(private_bounds)]
impl<'a, __Output> ::core::future::Future for ConnectionReadFrameFuture<'a>
where
    ::unsugar::machine::Returned<
        fn(&'a ()) -> io::Result<Frame>,
    >: ::unsugar::machine::Itself<Is = __Output>,
{
    type Output = __Output;
    #[inline]
    fn poll(
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        <::unsugar::machine::Returned<
            fn(&'a ()) -> io::Result<Frame>,
        > as ::unsugar::machine::Itself>::convert(unsafe {
            ::unsugar::machine::poll(self, _context, <Connection>::__read_frame_resume)
        })
    }
}
impl Connection {
    /// Reads until the buffer holds a frame.
    #[cfg_attr(
        doc,
        doc = "\n This function is `async`: its future yields `io::Result<Frame>`."
    )]
    pub fn read_frame<'a>(&'a mut self) -> ConnectionReadFrameFuture<'a> {
        unsafe {
            ConnectionReadFrameFuture::Start {
                this: ::unsugar::machine::Field::new(self),
            }
        }
    }
    /// Polls the future; with no context, cancels it.
    unsafe fn __read_frame_resume<'a>(
        _future: *mut ConnectionReadFrameFuture<'a>,
        _context: ::core::option::Option<&mut ::core::task::Context<'_>>,
    ) -> <::unsugar::machine::Returned<
        fn(&'a ()) -> io::Result<Frame>,
    > as ::unsugar::machine::Fallible>::Step {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs,
            never_type_fallback_flowing_into_unsafe
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, probed, state, value};
            let frame = ::unsugar::machine::witness(
                    &|| { Self::__read_frame_witness(::unsugar::machine::any()) },
                )
                .__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(
                &|| { Self::__read_frame_probe(::unsugar::machine::any()) },
            );
            let this = &frame
                .first(::unsugar::machine::Ty::<&'a mut Connection>::new())
                .typed()
                .plain();
            let fut1 = &this.next(probed.0).held(State::State1..=State::State1);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                state = State::Loop1;
                            }
                            State::Loop1 => {
                                if let Some(frame) = (*this.place()).parse()? {
                                    return frame.finish(Ok(frame));
                                }
                                fut1.start(
                                    (*this.place())
                                        .stream
                                        .read_into(&mut (*this.place()).buffer),
                                );
                                state = frame.enter(State::State1);
                            }
                            State::State1 => {
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                {
                                    value?;
                                };
                                state = State::Loop1;
                            }
                            State::Done => frame.polled_again(&"Connection::read_frame"),
                        }
                    }
                });
            #[repr(u8)]
            enum State {
                Start,
                State1,
                Done,
                Loop1,
            }
        }
    }
    async fn __read_frame_witness<'__witness>(&mut self) -> io::Result<Frame> {
        ({
            loop {
                if let Some(frame) = self.parse()? {
                    return Ok(frame);
                }
                self.stream.read_into(&mut self.buffer).await?;
            }
        })
    }
    fn __read_frame_probe(
        &mut self,
    ) -> (::unsugar::machine::Ty<impl ::core::marker::Sized>,) {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs,
            never_type_fallback_flowing_into_unsafe
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, probed, state, value};
            loop {}
            let frame = &::unsugar::machine::witness(
                    &|| { Self::__read_frame_witness(self) },
                )
                .__passed()
                .probe::<<io::Result<Frame> as ::unsugar::machine::Fallible>::Step>();
            let _self_given = self;
            let this = &frame.slot();
            this.set(_self_given);
            let fut1 = &frame.slot();
            let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
            let _ = frame
                .run(|()| {
                    loop {}
                    {
                        if let Some(frame) = (*this.place()).parse()? {
                            return frame.finish(Ok(frame));
                        }
                        fut1.start(
                            (*this.place()).stream.read_into(&mut (*this.place()).buffer),
                        );
                    }
                    {
                        let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                            return frame.suspend()
                        };
                        {
                            value?;
                        };
                    }
                    loop {}
                });
            (fut1.ty(),)
        }
    }
}
impl<'a> ::core::ops::Drop for ConnectionReadFrameFuture<'a> {
    #[inline]
    fn drop(&mut self) {
        match self {
            Self::Start { this: _argument0, .. } => {
                let _arguments = unsafe { (_argument0.take(),) };
            }
            Self::Done => {}
            _ => {
                _ = unsafe {
                    <Connection>::__read_frame_resume(self, ::core::option::Option::None)
                };
            }
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl<'a> ::core::marker::Unpin for ConnectionReadFrameFuture<'a>
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl<'a> ::unsugar::machine::Machine for ConnectionReadFrameFuture<'a> {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "Connection::read_frame",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &["self"]),
            (
                "State1",
                ::core::line!(),
                "self.stream.read_into(&mut self.buffer)",
                &["self"],
            ),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl<'a> ::core::fmt::Debug for ConnectionReadFrameFuture<'a> {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl<'a> ::core::marker::Send for ConnectionReadFrameFuture<'a>
where
    for<'__any> ConnectionReadFrameFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl<'a> ::core::marker::Sync for ConnectionReadFrameFuture<'a>
where
    for<'__any> ConnectionReadFrameFuture_native: ::unsugar::machine::IsSync,
{}
impl<'a> ::core::panic::UnwindSafe for ConnectionReadFrameFuture<'a>
where
    for<'__any> ConnectionReadFrameFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type ConnectionReadFrameFuture_native = ::unsugar::machine::Native<
    {
        const fn __evaluate<'a>(
            _: *const (*const Connection, &'a mut Connection),
        ) -> ::core::primitive::u8 {
            ::unsugar::machine::auto_traits_of(
                &|| {
                    use ::unsugar::machine::Neither as _;
                    let _native = ::unsugar::machine::AutoTraits::of(
                        &unsafe {
                            <Connection>::__read_frame_witness(
                                ::unsugar::machine::any::<&'a mut Connection>(),
                            )
                        },
                    );
                    (
                        _native.native_send(),
                        _native.native_sync(),
                        _native.native_unwind_safe(),
                    )
                },
            )
        }
        __evaluate(::core::ptr::null())
    },
>;
type ConnectionReadFrameFuture_fut1 = ::unsugar::machine::Inferred<
    { ConnectionReadFrameFuture_LAYOUTS[0].size },
    { ConnectionReadFrameFuture_LAYOUTS[0].align },
>;
const ConnectionReadFrameFuture_LAYOUTS: [::unsugar::machine::Layout; 1] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe {
        ::unsugar::machine::conjure_result(
            &|| { <Connection>::__read_frame_probe(::unsugar::machine::any()) },
        )
    };
    [probed.0.layout()]
};
