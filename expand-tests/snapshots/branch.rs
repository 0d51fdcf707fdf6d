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
/// Polls the future; with no context, cancels it.
unsafe fn __price_resume(
    _call: ::unsugar::machine::Call<PriceFuture>,
) -> ::core::task::Poll<u32> {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::{ThreeAwaits as State, names::*};
        let frame = ::unsugar::machine::witness(
                &|| { __price_witness(::unsugar::machine::any()) },
            )
            .__passed();
        let frame = &frame.frame(&_call, State::Done);
        let is_cached = &frame
            .first(::unsugar::machine::Ty::<bool>::new())
            .typed()
            .scalar();
        let fut2 = &frame.first(PriceFuture_fut2::TY).only_in(State::State2);
        let fut3 = &frame.first(PriceFuture_fut3::TY).only_in(State::State3);
        let fut1 = &frame.first(PriceFuture_fut1::TY).only_in(State::State1);
        let ::core::option::Option::Some(cx) = _call.context() else {
            return frame.cancel()
        };
        let mut state = frame.begin();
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
                    let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut1.end(value);
                    return (frame).finish(10);
                }
                State::State2 => {
                    let Poll::Ready(value) = Future::poll(fut2.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut2.end(value);
                    fut3.start(yield_now());
                    state = frame.enter(State::State3);
                }
                State::State3 => {
                    let Poll::Ready(value) = Future::poll(fut3.pin(), cx) else {
                        return frame.suspend()
                    };
                    fut3.end(value);
                    return (frame).finish(12);
                }
                State::Done => frame.polled_again(&"price"),
            }
        }
    }
}
impl ::core::future::Future for PriceFuture {
    type Output = u32;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            __price_resume(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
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
        unsafe { ::unsugar::machine::cancel(self, __price_resume) }
    }
}
impl ::core::marker::Unpin for PriceFuture
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl ::unsugar::machine::Machine for PriceFuture {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        5,
    >("price", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &["is_cached"]),
                ("State1", ::core::line!(), "yield_now()", &[]),
                ("State2", ::core::line!(), "yield_now()", &[]),
                ("State3", ::core::line!(), "yield_now()", &[]),
            ],
        );
}
impl ::core::fmt::Debug for PriceFuture {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
type PriceFuture_fut1 = ::unsugar::machine::Inferred<
    { PriceFuture_FIELDS[0].size },
    { PriceFuture_FIELDS[0].class },
>;
type PriceFuture_fut2 = ::unsugar::machine::Inferred<
    { PriceFuture_FIELDS[1].size },
    { PriceFuture_FIELDS[1].class },
>;
type PriceFuture_fut3 = ::unsugar::machine::Inferred<
    { PriceFuture_FIELDS[2].size },
    { PriceFuture_FIELDS[2].class },
>;
const PriceFuture_FIELDS: [::unsugar::machine::Layout; 3] = ::unsugar::machine::layouts(
    &|| { __price_probe(::unsugar::machine::any()).0 },
);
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
fn __price_probe(is_cached: bool) -> (impl ::unsugar::machine::Measure,) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        let _witness = ::unsugar::machine::witness_of(__price_witness(is_cached));
        let _witness = _witness.native_send().native_sync().native_unwind_safe();
        loop {}
        let frame = _witness.__passed().probe::<::core::task::Poll<u32>>();
        let _is_cached_given = is_cached;
        let is_cached = frame.slot().set(_is_cached_given);
        let (fut2, fut3, fut1) = (frame.slot(), frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                if *is_cached.place() {
                    fut1.start(yield_now());
                } else {
                    fut2.start(yield_now());
                }
                fut1.output();
                return (frame).finish(10);
                fut2.output();
                fut3.start(yield_now());
                fut3.output();
                return (frame).finish(12);
            });
        ((fut1.ty(), fut2.ty(), fut3.ty(), _witness),)
    }
}
use ::unsugar::machine::nothing as __price_in_an_impl_needs_unsugar_on_the_impl_block;
__price_in_an_impl_needs_unsugar_on_the_impl_block! {}
