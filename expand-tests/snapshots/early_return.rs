/// The future of `share`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum ShareFuture {
    Start {
        cake: ::unsugar::machine::Field<u32>,
        guests: ::unsugar::machine::Field<u32>,
    },
    /// Awaiting `yield_now()`.
    State1 {
        cake: ::unsugar::machine::Field<u32>,
        guests: ::unsugar::machine::Field<u32>,
        fut: ShareFuture_fut1,
    },
    /// Awaiting `yield_now()`.
    State2 {
        cake: ::unsugar::machine::Field<u32>,
        slice: ShareFuture_slice,
        fut: ShareFuture_fut2,
    },
    Done,
}
impl ShareFuture {
    /// Polls the future; with no context, cancels it.
    unsafe fn resume(
        _future: *mut ShareFuture,
        _context: ::core::option::Option<&mut ::core::task::Context<'_>>,
    ) -> <Option<u32> as ::unsugar::machine::Fallible>::Step {
        #[allow(
            warnings,
            unreachable_code,
            unused_parens,
            path_statements,
            dangerous_implicit_autorefs,
            never_type_fallback_flowing_into_unsafe
        )]
        unsafe {
            use ::unsugar::machine::names::{cx, frame, probed, state, value};
            let frame = ::unsugar::machine::witness(
                    &|| {
                        __share_witness(
                            ::unsugar::machine::any(),
                            ::unsugar::machine::any(),
                        )
                    },
                )
                .__passed();
            let frame = &frame.frame(_future, State::Done);
            let probed = ::unsugar::machine::conjure_result(
                &|| {
                    __share_probe(::unsugar::machine::any(), ::unsugar::machine::any())
                },
            );
            let cake = &frame
                .first(::unsugar::machine::Ty::<u32>::new())
                .typed()
                .scalar();
            let guests = &cake
                .next(::unsugar::machine::Ty::<u32>::new())
                .typed()
                .scalar();
            let slice = &cake.next(probed.1).held(State::State2..=State::State2);
            let fut1 = &guests.next(probed.0).held(State::State1..=State::State1);
            let fut2 = &slice.next(probed.2).held(State::State2..=State::State2);
            let ::core::option::Option::Some(cx) = _context else {
                return frame.cancel()
            };
            return frame
                .run(|mut state| {
                    loop {
                        match state {
                            State::Start => {
                                if *cake.place() == 0 {
                                    return frame.finish(Some(0));
                                }
                                fut1.start(yield_now());
                                state = frame.enter(State::State1);
                            }
                            State::State1 => {
                                let ::core::task::Poll::Ready(mut value) = fut1.poll(cx)
                                else { return frame.suspend() };
                                value;
                                slice.set((*cake.place()).checked_div(*guests.place())?);
                                fut2.start(yield_now());
                                state = frame.enter(State::State2);
                            }
                            State::State2 => {
                                let ::core::task::Poll::Ready(mut value) = fut2.poll(cx)
                                else { return frame.suspend() };
                                value;
                                return frame.finish(Some(slice.take()));
                            }
                            State::Done => frame.polled_again(&"share"),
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
impl ::core::future::Future for ShareFuture {
    type Output = Option<u32>;
    #[inline]
    fn poll(
        self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        unsafe { ::unsugar::machine::poll(self, _context, Self::resume) }
    }
}
fn share(cake: u32, guests: u32) -> ShareFuture {
    unsafe {
        ShareFuture::Start {
            cake: ::unsugar::machine::Field::new(cake),
            guests: ::unsugar::machine::Field::new(guests),
        }
    }
}
impl ::core::ops::Drop for ShareFuture {
    #[inline]
    fn drop(&mut self) {
        match self {
            Self::Start { cake: _argument0, guests: _argument1, .. } => {
                let _arguments = unsafe { (_argument0.take(), _argument1.take()) };
            }
            Self::Done => {}
            _ => _ = unsafe { Self::resume(self, ::core::option::Option::None) },
        }
    }
}
/// Never applies, but makes any other `impl Unpin`, which would be unsound, a conflict.
impl ::core::marker::Unpin for ShareFuture
where
    for<'__never> ::core::marker::PhantomPinned: ::core::marker::Unpin,
{}
unsafe impl ::unsugar::machine::Machine for ShareFuture {
    type Tag = ::core::primitive::u8;
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::states(
        "share",
        ::core::file!(),
        [
            ("Start", ::core::line!(), "", &["cake", "guests"]),
            ("State1", ::core::line!(), "yield_now()", &["cake", "guests"]),
            ("State2", ::core::line!(), "yield_now()", &["cake", "slice"]),
            ("Done", ::core::line!(), "", &[]),
        ],
    );
}
impl ::core::fmt::Debug for ShareFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl ::core::marker::Send for ShareFuture
where
    for<'__any> ShareFuture_native: ::unsugar::machine::IsSend,
{}
unsafe impl ::core::marker::Sync for ShareFuture
where
    for<'__any> ShareFuture_native: ::unsugar::machine::IsSync,
{}
impl ::core::panic::UnwindSafe for ShareFuture
where
    for<'__any> ShareFuture_native: ::unsugar::machine::IsUnwindSafe,
{}
type ShareFuture_native = ::unsugar::machine::Native<
    {
        ::unsugar::machine::auto_traits_of(
            &|| {
                use ::unsugar::machine::Neither as _;
                let _native = ::unsugar::machine::AutoTraits::of(
                    &unsafe {
                        __share_witness(
                            ::unsugar::machine::any::<u32>(),
                            ::unsugar::machine::any::<u32>(),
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
    },
>;
type ShareFuture_fut1 = ::unsugar::machine::Inferred<
    { ShareFuture_LAYOUTS[0].size },
    { ShareFuture_LAYOUTS[0].align },
>;
type ShareFuture_slice = ::unsugar::machine::Inferred<
    { ShareFuture_LAYOUTS[1].size },
    { ShareFuture_LAYOUTS[1].align },
>;
type ShareFuture_fut2 = ::unsugar::machine::Inferred<
    { ShareFuture_LAYOUTS[2].size },
    { ShareFuture_LAYOUTS[2].align },
>;
const ShareFuture_LAYOUTS: [::unsugar::machine::Layout; 3] = {
    use ::unsugar::machine::names::probed;
    let probed = unsafe {
        ::unsugar::machine::conjure_result(
            &|| { __share_probe(::unsugar::machine::any(), ::unsugar::machine::any()) },
        )
    };
    [probed.0.layout(), probed.1.layout(), probed.2.layout()]
};
async fn __share_witness<'__witness>(cake: u32, guests: u32) -> Option<u32> {
    ({
        if cake == 0 {
            return Some(0);
        }
        yield_now().await;
        let slice = cake.checked_div(guests)?;
        yield_now().await;
        Some(slice)
    })
}
fn __share_probe(
    cake: u32,
    guests: u32,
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
        dangerous_implicit_autorefs,
        never_type_fallback_flowing_into_unsafe
    )]
    unsafe {
        use ::unsugar::machine::names::{cx, frame, probed, state, value};
        loop {}
        let frame = &::unsugar::machine::witness(&|| { __share_witness(cake, guests) })
            .__passed()
            .probe::<<Option<u32> as ::unsugar::machine::Fallible>::Step>();
        let _cake_given = cake;
        let _guests_given = guests;
        let cake = &frame.slot();
        cake.set(_cake_given);
        let guests = &frame.slot();
        guests.set(_guests_given);
        let slice = &frame.slot();
        let fut1 = &frame.slot();
        let fut2 = &frame.slot();
        let cx: &mut ::core::task::Context<'_> = ::unsugar::machine::any();
        let _ = frame
            .run(|()| {
                loop {}
                {
                    if *cake.place() == 0 {
                        return frame.finish(Some(0));
                    }
                    fut1.start(yield_now());
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut1.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    slice.set((*cake.place()).checked_div(*guests.place())?);
                    fut2.start(yield_now());
                }
                {
                    let ::core::task::Poll::Ready(mut value) = fut2.poll(cx) else {
                        return frame.suspend()
                    };
                    value;
                    return frame.finish(Some(slice.take()));
                }
                loop {}
            });
        (fut1.ty(), slice.ty(), fut2.ty())
    }
}
fn __share_in_an_impl_needs_unsugar_on_the_impl_block() {
    let _ = __share_in_an_impl_needs_unsugar_on_the_impl_block;
}
