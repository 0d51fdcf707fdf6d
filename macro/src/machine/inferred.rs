//! The field for a value whose type only inference knows, in an enum with no type parameters.

use core::panic::UnwindSafe;

use super::field::NoAutoTraits;
use super::{Field, Has, IsSend, IsSync, IsUnwindSafe, Ty};

/// Has the size and the alignment of that type, and the auto traits of the native future.
#[repr(C)]
pub struct Inferred<const SIZE: usize, const CLASS: u8>(
    [<Class<CLASS> as Traits>::Alignment; 0],
    Field<[u8; SIZE]>,
    NoAutoTraits,
)
where
    Class<CLASS>: Traits;

impl<const SIZE: usize, const CLASS: u8> Inferred<SIZE, CLASS>
where
    Class<CLASS>: Traits,
{
    pub const TY: Ty<Self> = Ty::new();
}

// SAFETY: the native future is `Send`, and holds the same values.
unsafe impl<const SIZE: usize, const CLASS: u8> Send for Inferred<SIZE, CLASS> where
    Class<CLASS>: Traits<Send: IsSend>
{
}

// SAFETY: a shared reference gives no access.
unsafe impl<const SIZE: usize, const CLASS: u8> Sync for Inferred<SIZE, CLASS> where
    Class<CLASS>: Traits<Sync: IsSync>
{
}

impl<const SIZE: usize, const CLASS: u8> UnwindSafe for Inferred<SIZE, CLASS> where
    Class<CLASS>: Traits<UnwindSafe: IsUnwindSafe>
{
}

/// The last octal digit has a bit for each auto trait, and the others are the logarithm of the
/// alignment. They share a constant because rustc checks each constant of each field by itself.
pub struct Class<const OCTAL: u8>;

pub trait Traits {
    type Alignment;
    type Send;
    type Sync;
    type UnwindSafe;
}

macro_rules! class {
    ($($class:literal $send:literal $sync:literal $unwind_safe:literal;)*) => {$(
        impl Traits for Class<$class> {
            type Alignment = Alignment;
            type Send = Has<$send>;
            type Sync = Has<$sync>;
            type UnwindSafe = Has<$unwind_safe>;
        }
    )*};
}

macro_rules! classes {
    ($($bytes:literal: $a:tt $b:tt $c:tt $d:tt $e:tt $f:tt $g:tt $h:tt;)*) => {$(
        const _: () = {
            #[repr(align($bytes))]
            pub struct Alignment;

            class! {
                $a false false false; $b true false false; $c false true false; $d true true false;
                $e false false true; $f true false true; $g false true true; $h true true true;
            }
        };
    )*};
}

// Every alignment that rustc accepts. Among literals it finds an impl at once; sums it would evaluate.
classes! {
    1: 0o00 0o01 0o02 0o03 0o04 0o05 0o06 0o07;
    2: 0o10 0o11 0o12 0o13 0o14 0o15 0o16 0o17;
    4: 0o20 0o21 0o22 0o23 0o24 0o25 0o26 0o27;
    8: 0o30 0o31 0o32 0o33 0o34 0o35 0o36 0o37;
    16: 0o40 0o41 0o42 0o43 0o44 0o45 0o46 0o47;
    32: 0o50 0o51 0o52 0o53 0o54 0o55 0o56 0o57;
    64: 0o60 0o61 0o62 0o63 0o64 0o65 0o66 0o67;
    128: 0o70 0o71 0o72 0o73 0o74 0o75 0o76 0o77;
    256: 0o100 0o101 0o102 0o103 0o104 0o105 0o106 0o107;
    512: 0o110 0o111 0o112 0o113 0o114 0o115 0o116 0o117;
    1024: 0o120 0o121 0o122 0o123 0o124 0o125 0o126 0o127;
    2048: 0o130 0o131 0o132 0o133 0o134 0o135 0o136 0o137;
    4096: 0o140 0o141 0o142 0o143 0o144 0o145 0o146 0o147;
    8192: 0o150 0o151 0o152 0o153 0o154 0o155 0o156 0o157;
    16384: 0o160 0o161 0o162 0o163 0o164 0o165 0o166 0o167;
    32768: 0o170 0o171 0o172 0o173 0o174 0o175 0o176 0o177;
    65536: 0o200 0o201 0o202 0o203 0o204 0o205 0o206 0o207;
    131072: 0o210 0o211 0o212 0o213 0o214 0o215 0o216 0o217;
    262144: 0o220 0o221 0o222 0o223 0o224 0o225 0o226 0o227;
    524288: 0o230 0o231 0o232 0o233 0o234 0o235 0o236 0o237;
    1048576: 0o240 0o241 0o242 0o243 0o244 0o245 0o246 0o247;
    2097152: 0o250 0o251 0o252 0o253 0o254 0o255 0o256 0o257;
    4194304: 0o260 0o261 0o262 0o263 0o264 0o265 0o266 0o267;
    8388608: 0o270 0o271 0o272 0o273 0o274 0o275 0o276 0o277;
    16777216: 0o300 0o301 0o302 0o303 0o304 0o305 0o306 0o307;
    33554432: 0o310 0o311 0o312 0o313 0o314 0o315 0o316 0o317;
    67108864: 0o320 0o321 0o322 0o323 0o324 0o325 0o326 0o327;
    134217728: 0o330 0o331 0o332 0o333 0o334 0o335 0o336 0o337;
    268435456: 0o340 0o341 0o342 0o343 0o344 0o345 0o346 0o347;
    536870912: 0o350 0o351 0o352 0o353 0o354 0o355 0o356 0o357;
}
