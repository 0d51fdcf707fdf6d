/// The future of `call_twice`.
#[must_use = "futures do nothing unless you `.await` or poll them"]
#[repr(u8)]
enum CallTwiceFuture<Code: ::unsugar::machine::Resume> {
    Start {
        service: CallTwiceFuture_service<Code>,
        request: CallTwiceFuture_request<Code>,
        code: ::unsugar::machine::Seal<Code>,
    },
    /// Awaiting `service.call(request)`.
    State1 { service: CallTwiceFuture_service<Code>, fut: CallTwiceFuture_fut1<Code> },
    /// Awaiting `service.call(first.into())`.
    State2 {
        service: CallTwiceFuture_service<Code>,
        first: CallTwiceFuture_first_if_kept<Code>,
        fut: CallTwiceFuture_fut2<Code>,
    },
    Done,
}
impl<Code: ::unsugar::machine::Resume> ::core::future::Future for CallTwiceFuture<Code> {
    type Output = Code::Output;
    #[inline]
    fn poll(
        mut self: ::core::pin::Pin<&mut Self>,
        _context: &mut ::core::task::Context<'_>,
    ) -> ::core::task::Poll<Self::Output> {
        let _step = unsafe {
            ::unsugar::machine::Unmade::<Code>::for_polling(&*self)
                .as_poll_loop()(::unsugar::machine::Call::poll(&mut self, _context))
        };
        ::unsugar::machine::polled(_step, self, _context)
    }
}
fn call_twice<S: Service>(
    service: &mut S,
    request: S::Request,
) -> CallTwiceFuture<impl ::unsugar::machine::Resume<Output = S::Response>> {
    let _arguments = ::unsugar::machine::Ty::new();
    if false {
        _arguments.is(((service, request),))
    }
    unsafe {
        CallTwiceFuture::Start {
            service: ::unsugar::machine::Field::hiding(service),
            request: ::unsugar::machine::Field::hiding(request),
            code: ::unsugar::machine::code(__call_twice_machine::<S>, _arguments),
        }
    }
}
fn __call_twice_machine<S: Service>(
    (service, request): (&mut S, S::Request),
) -> impl ::unsugar::machine::Resume<Output = S::Response> {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::{TwoAwaits as State, names::*};
        let _service_type = ::unsugar::machine::Ty::of(&service);
        let _request_type = ::unsugar::machine::Ty::of(&request);
        let probed = __call_twice_probe::<S>(_service_type.any(), _request_type.any());
        let _native = ::unsugar::machine::Ty::of(
            &__call_twice_witness::<S>(_service_type.any(), _request_type.any()),
        );
        let first_use = probed.0.answer().__mode();
        ::unsugar::machine::Compiled::new(
            _native.any(),
            (
                (_service_type, _request_type),
                (probed.1, (first_use.remains(probed.2), probed.3)),
            ),
            move |_call| -> ::core::task::Poll<S::Response> {
                let frame = ::unsugar::machine::witness(&|| { _native.any() })
                    .__passed();
                let frame = &frame.frame(&_call, State::Done);
                let service = &frame.first(_service_type).typed().plain();
                let request = &service.next(_request_type).typed().only_in(State::Start);
                let _first_if_kept = service.next(first_use.remains(probed.2)).typed();
                let first = frame.stack();
                let first = &_first_if_kept
                    .or(&first)
                    .only_in(State::State2)
                    .unless_moved(first_use, State::State2);
                let fut1 = &service.next(probed.1).only_in(State::State1);
                let fut2 = &_first_if_kept.next(probed.3).only_in(State::State2);
                let ::core::option::Option::Some(cx) = _call.context() else {
                    return frame.cancel()
                };
                let mut state = frame.begin();
                loop {
                    match state {
                        State::Start => {
                            fut1.start((*service.place()).call(request.take()));
                            state = frame.enter(State::State1);
                        }
                        State::State1 => {
                            let Poll::Ready(value) = Future::poll(fut1.pin(), cx) else {
                                return frame.suspend()
                            };
                            first.set(fut1.end(value));
                            fut2.start(
                                (*service.place()).call(first.by(first_use).0.into()),
                            );
                            state = frame.enter(State::State2);
                        }
                        State::State2 => {
                            let Poll::Ready(value) = Future::poll(fut2.pin(), cx) else {
                                return frame.suspend()
                            };
                            return frame.finish(fut2.end(value));
                        }
                        State::Done => frame.polled_again(&"call_twice"),
                    }
                }
            },
        )
    }
}
impl<Code: ::unsugar::machine::Resume> ::core::ops::Drop for CallTwiceFuture<Code> {
    #[inline]
    fn drop(&mut self) {
        unsafe { ::unsugar::machine::Unmade::<Code>::new().cancel(self) }
    }
}
impl<Code: ::unsugar::machine::Resume> ::core::marker::Unpin for CallTwiceFuture<Code>
where
    for<'__any> (): ::unsugar::machine::NeverUnpin,
{}
unsafe impl<Code: ::unsugar::machine::Resume> ::unsugar::machine::Machine
for CallTwiceFuture<Code> {
    const STATES: &'static [::unsugar::State] = &::unsugar::machine::Source::<
        4,
    >("call_twice", ::core::file!(), ::core::line!())
        .states(
            &[
                ("Start", ::core::line!(), "", &["service", "request"]),
                ("State1", ::core::line!(), "service.call(request)", &["service"]),
                (
                    "State2",
                    ::core::line!(),
                    "service.call(first.into())",
                    &["service", "first"],
                ),
            ],
        );
}
impl<Code: ::unsugar::machine::Resume> ::core::fmt::Debug for CallTwiceFuture<Code> {
    fn fmt(&self, _formatter: &mut ::core::fmt::Formatter<'_>) -> ::core::fmt::Result {
        ::core::fmt::Display::fmt(::unsugar::Inspect::state(self), _formatter)
    }
}
unsafe impl<Code: ::unsugar::machine::Resume + ::core::marker::Send> ::core::marker::Send
for CallTwiceFuture<Code> {}
unsafe impl<Code: ::unsugar::machine::Resume + ::core::marker::Sync> ::core::marker::Sync
for CallTwiceFuture<Code> {}
impl<
    Code: ::unsugar::machine::Resume + ::core::panic::UnwindSafe,
> ::core::panic::UnwindSafe for CallTwiceFuture<Code> {}
type CallTwiceFuture_service<Code> = ::unsugar::machine::Leaf<
    ::unsugar::machine::Left<::unsugar::machine::Left<::unsugar::machine::Fields<Code>>>,
>;
type CallTwiceFuture_request<Code> = ::unsugar::machine::Leaf<
    ::unsugar::machine::Right<::unsugar::machine::Left<::unsugar::machine::Fields<Code>>>,
>;
type CallTwiceFuture_fut1<Code> = ::unsugar::machine::Leaf<
    ::unsugar::machine::Left<::unsugar::machine::Right<::unsugar::machine::Fields<Code>>>,
>;
type CallTwiceFuture_first_if_kept<Code> = ::unsugar::machine::Leaf<
    ::unsugar::machine::Left<
        ::unsugar::machine::Right<
            ::unsugar::machine::Right<::unsugar::machine::Fields<Code>>,
        >,
    >,
>;
type CallTwiceFuture_fut2<Code> = ::unsugar::machine::Leaf<
    ::unsugar::machine::Right<
        ::unsugar::machine::Right<
            ::unsugar::machine::Right<::unsugar::machine::Fields<Code>>,
        >,
    >,
>;
async fn __call_twice_witness<S: Service>(
    service: &mut S,
    request: S::Request,
) -> S::Response {
    ({
        let first = service.call(request).await;
        service.call(first.into()).await
    })
}
fn __call_twice_probe<S: Service>(
    service: &mut S,
    request: S::Request,
) -> (
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
    ::unsugar::machine::Ty<impl ::core::marker::Sized>,
) {
    #[allow(warnings, unreachable_code, unused_parens, path_statements)]
    #[allow(dangerous_implicit_autorefs, never_type_fallback_flowing_into_unsafe)]
    unsafe {
        use ::unsugar::machine::names::*;
        loop {}
        let _witness = ::unsugar::machine::witness_of(
            __call_twice_witness::<S>(service, request),
        );
        let frame = _witness.__passed().probe::<::core::task::Poll<S::Response>>();
        let _service_given = service;
        let _request_given = request;
        let first_use = ::unsugar::machine::Ty::new();
        let service = frame.slot().set(_service_given);
        let request = frame.slot().set(_request_given);
        let (first, fut1, fut2) = (frame.slot(), frame.slot(), frame.slot());
        frame
            .run(|| {
                loop {}
                fut1.start((*service.place()).call(request.take()));
                first.set(fut1.output());
                fut2.start(
                    (*service.place())
                        .call(
                            ({
                                let _ty0 = ::unsugar::machine::Ty::new();
                                ::unsugar::machine::then(
                                    _ty0.tie((*first.place()).into()),
                                    {
                                        let mut _held = first.ty().held();
                                        first_use
                                            .watch(|| {
                                                loop {}
                                                let _whole = &_held;
                                                let _ = _ty0.tie(_held.0.into());
                                            })
                                    },
                                )
                            }),
                        ),
                );
                return frame.finish(fut2.output());
            });
        (first_use, fut1.ty(), first.ty(), fut2.ty())
    }
}
use ::unsugar::machine::nothing as __call_twice_in_an_impl_needs_unsugar_on_the_impl_block;
__call_twice_in_an_impl_needs_unsugar_on_the_impl_block! {}
