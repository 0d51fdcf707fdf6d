/// The future of `Connection::read_frame`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
#[non_exhaustive]
pub enum ConnectionReadFrameFuture<'a> {
    /// Not yet polled.
    Start { #[doc(hidden)] this: ::unsugar::machine::Field<&'a mut Connection> },
    /// Awaiting `self.stream.read_into(&mut self.buffer)`.
    #[doc(hidden)]
    State1 {
        this: ::unsugar::machine::Field<&'a mut Connection>,
        fut: ConnectionReadFrameFuture_fut1,
    },
    /// Finished, or unwound by a panic.
    Done,
}
impl<'a, __Output> ::core::future::Future for ConnectionReadFrameFuture<'a>
where
    ::unsugar::machine::Returned<
        fn(&'a ()) -> io::Result<Frame>,
    >: ::unsugar::machine::Itself<Is = __Output>,
{
    type Output = __Output;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            <Connection>::__read_frame_resume(
                ::unsugar::machine::Call::poll(&mut self, _context),
            )
        };
        <::unsugar::machine::Returned<
            fn(&'a ()) -> io::Result<Frame>,
        > as ::unsugar::machine::Itself>::convert(
            ::unsugar::machine::polled(_step, self, _context),
        )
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
        _call: ::unsugar::machine::Call<ConnectionReadFrameFuture<'a>>,
    ) -> <::unsugar::machine::Returned<
        fn(&'a ()) -> io::Result<Frame>,
    > as ::unsugar::machine::Fallible>::Step {
        #[allow(warnings, unreachable_code, unused_parens, path_statements)]
        #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
        unsafe {
            use ::unsugar::machine::{
                names::{cx, probed, state, value},
                Neither as _,
            };
            let frame = ::unsugar::machine::witness(
                    &|| { Self::__read_frame_witness(::unsugar::machine::any()) },
                )
                .__passed();
            let frame = &frame.frame(&_call, State::Done);
            let this = &frame
                .first(::unsugar::machine::Ty::<&'a mut Connection>::new())
                .typed()
                .plain();
            let fut1 = &this
                .next(ConnectionReadFrameFuture_fut1::TY)
                .only_in(State::State1);
            let ::core::option::Option::Some(cx) = _call.context() else {
                return frame.cancel()
            };
            let mut state = frame.begin();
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
                            (*this.place()).stream.read_into(&mut (*this.place()).buffer),
                        );
                        state = frame.enter(State::State1);
                    }
                    State::State1 => {
                        let ::core::task::Poll::Ready(mut value) = ::core::future::Future::poll(
                            fut1.pin(),
                            cx,
                        ) else { return frame.suspend() };
                        {
                            fut1.end(value)?;
                        };
                        state = State::Loop1;
                    }
                    State::Done => frame.polled_again(&"Connection::read_frame"),
                }
            }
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
    fn __read_frame_probe(&mut self) -> (impl ::unsugar::machine::Measure,) {
        #[allow(warnings, unreachable_code, unused_parens, path_statements)]
        #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
        unsafe {
            use ::unsugar::machine::{
                names::{cx, probed, state, value},
                Neither as _,
            };
            let _witness = ::unsugar::machine::witness_of(
                Self::__read_frame_witness(self),
            );
            let _witness = _witness.native_send().native_sync().native_unwind_safe();
            loop {}
            let frame = _witness
                .__passed()
                .probe::<<io::Result<Frame> as ::unsugar::machine::Fallible>::Step>();
            let _self_given = self;
            let this = frame.slot().set(_self_given);
            let fut1 = frame.slot();
            frame
                .run(|| {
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
                        fut1.output()?;
                    };
                });
            ((fut1.ty(), _witness),)
        }
    }
}
impl<'a> ::core::ops::Drop for ConnectionReadFrameFuture<'a> {
    #[inline]
    fn drop(&mut self) {
        unsafe { ::unsugar::machine::cancel(self, <Connection>::__read_frame_resume) }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl<'a> ::core::marker::Unpin for ConnectionReadFrameFuture<'a>
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl<'a> ::unsugar::machine::Machine for ConnectionReadFrameFuture<'a> {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        3,
    >("Connection::read_frame", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &["self"]),
                (
                    "State1",
                    ::core::line!(),
                    "self.stream.read_into(&mut self.buffer)",
                    &["self"],
                ),
            ],
        );
}
impl<'a> ::core::fmt::Debug for ConnectionReadFrameFuture<'a> {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type ConnectionReadFrameFuture_fut1 = ::unsugar::machine::Inferred<
    { ConnectionReadFrameFuture_FIELDS[0].size },
    { ConnectionReadFrameFuture_FIELDS[0].class },
>;
const ConnectionReadFrameFuture_FIELDS: [::unsugar::machine::Layout; 1] = ::unsugar::machine::layouts(
    &|| { <Connection>::__read_frame_probe(::unsugar::machine::any()).0 },
);
