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
/// Polls the future; with no context, cancels it.
unsafe fn __share_resume(
    _call: ::unsugar::machine::Call<ShareFuture>,
) -> <Option<u32> as ::unsugar::machine::Fallible>::Step {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::{TwoAwaits as State, names::*};
        let frame = ::unsugar::machine::witness(
                &|| {
                    __share_witness(::unsugar::machine::any(), ::unsugar::machine::any())
                },
            )
            .__passed();
        let frame = &frame.frame(&_call, State::Done);
        let cake = &frame.first(::unsugar::machine::Ty::<u32>::new()).typed().scalar();
        let guests = &cake.next(::unsugar::machine::Ty::<u32>::new()).typed().scalar();
        let slice = &cake.next(ShareFuture_slice::TY).only_in(State::State2);
        let fut1 = &guests.next(ShareFuture_fut1::TY).only_in(State::State1);
        let fut2 = &slice.next(ShareFuture_fut2::TY).only_in(State::State2);
        let ::core::option::Option::Some(cx) = _call.context() else {
            return frame.cancel()
        };
        let mut state = frame.begin();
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
                    let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut1.end(value);
                    slice.set((*cake.place()).checked_div(*guests.place())?);
                    fut2.start(yield_now());
                    state = frame.enter(State::State2);
                }
                State::State2 => {
                    let Poll::Ready(value) = Future::poll(fut2.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut2.end(value);
                    return frame.finish(Some(slice.take()));
                }
                State::Done => frame.polled_again(&"share"),
            }
        }
    }
}
impl ::core::future::Future for ShareFuture {
    type Output = Option<u32>;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            __share_resume(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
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
        unsafe { ::unsugar::machine::cancel(self, __share_resume) }
    }
}
impl ::core::marker::Unpin for ShareFuture
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl ::unsugar::machine::Machine for ShareFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        4,
    >("share", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &["cake", "guests"]),
                ("State1", ::core::line!(), "yield_now()", &["cake", "guests"]),
                ("State2", ::core::line!(), "yield_now()", &["cake", "slice"]),
            ],
        );
}
impl ::core::fmt::Debug for ShareFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type ShareFuture_fut1 = ::unsugar::machine::Inferred<
    { ShareFuture_FIELDS[0].size },
    { ShareFuture_FIELDS[0].class },
>;
type ShareFuture_slice = ::unsugar::machine::Inferred<
    { ShareFuture_FIELDS[1].size },
    { ShareFuture_FIELDS[1].class },
>;
type ShareFuture_fut2 = ::unsugar::machine::Inferred<
    { ShareFuture_FIELDS[2].size },
    { ShareFuture_FIELDS[2].class },
>;
const ShareFuture_FIELDS: [::unsugar::machine::Layout; 3] = ::unsugar::machine::layouts(
    &|| { __share_probe(::unsugar::machine::any(), ::unsugar::machine::any()).0 },
);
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
fn __share_probe(cake: u32, guests: u32) -> (impl ::unsugar::machine::Measure,) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__share_witness(cake, guests));
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness
            .__passed()
            .probe::<<Option<u32> as ::unsugar::machine::Fallible>::Step>();
        let _cake_given = cake;
        let _guests_given = guests;
        let cake = frame.slot().set(_cake_given);
        let guests = frame.slot().set(_guests_given);
        let (slice, fut1, fut2) = (frame.slot(), frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                if *cake.place() == 0 {
                    return frame.finish(Some(0));
                }
                fut1.start(yield_now());
                fut1.output();
                slice.set((*cake.place()).checked_div(*guests.place())?);
                fut2.start(yield_now());
                fut2.output();
                return frame.finish(Some(slice.take()));
            });
        ((fut1.ty(), slice.ty(), fut2.ty(), _witness),)
    }
}
use ::unsugar::machine::nothing as __share_in_an_impl_needs_unsugar_on_the_impl_block;
__share_in_an_impl_needs_unsugar_on_the_impl_block! {}
