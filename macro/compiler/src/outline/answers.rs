//! Reads what rustc says to the [probes](Probe) of one crate.

use std::collections::HashMap;

use proc_macro2::TokenStream;
use quote::quote;

use super::Probe;
use super::probe::WHOLE_FUTURES;
use crate::front::spelling::is_primitive;

/// The size of the first question's target. No real value is likely to be as large.
pub(super) const FIRST_TARGET: usize = 1_000_000_007;

/// A module is numbered by the FNV-1a hash of its path, which a constant can work out.
const HASH_START: u32 = 0x811c_9dc5;
const HASH_FACTOR: u32 = 0x0100_0193;

/// What is asked about each value.
#[derive(Clone, Copy)]
pub(super) enum Question {
    Value,
    /// Its field with one more byte, which adds the alignment.
    Padded,
    /// Its field, if that may have another layout.
    Room,
}

impl Question {
    pub(super) fn about(self, value: usize) -> usize {
        (Self::Room as usize + 1) * value + self as usize
    }
}

/// What rustc says of a machine.
pub struct Measurements {
    /// One for each of [`Outline::values`](super::Outline::values).
    pub values: Vec<Type>,
    /// The future that rustc itself makes of the body as it is written.
    pub body: Type,
    /// What the function returns in the program, if that is a future.
    pub returned: Option<Type>,
    /// What it would return with its other attributes alone, if it has ours as well.
    pub rewritten: Option<Type>,
    /// One for each of [`Outline::annotations`](super::Outline::annotations).
    pub annotations: Vec<Type>,
}

/// A type that rustc has inferred.
#[derive(Clone)]
pub struct Type {
    /// As rustc prints it.
    pub name: String,
    /// That of its field, in bytes, unless it depends on a type parameter.
    pub size: Option<u64>,
    /// In bytes, unless it depends on a type parameter.
    pub align: Option<u64>,
}

impl Type {
    /// Whether its name shows that it has no destructor.
    pub fn is_inert(&self) -> bool {
        self.name.starts_with(['&', '*']) || self.name == "()" || is_primitive(&self.name)
    }
}

/// How many of the crate's modules have a function's text, as far as the source shows.
#[derive(Clone, Copy)]
pub enum Inclusion {
    /// Any answer is its own, even from a module that a macro has put around it.
    Once,
    /// Only the answers from its module are.
    Repeated,
}

/// Why there are no [`Measurements`].
pub enum Unanswered {
    /// The probe was not compiled, or it has other errors.
    Silence,
    /// It was compiled more than once in one module, with different results.
    Contradiction,
}

struct Answer {
    module: u32,
    question: usize,
    name: String,
    size: Option<u64>,
}

/// The answers to every probe.
pub struct Answers {
    by_probe: HashMap<usize, Vec<Answer>>,
}

impl Answers {
    /// Takes the notes of each error that has [`Probe::ERROR_CODE`].
    pub fn new<'a>(errors: impl Iterator<Item = Vec<&'a str>>) -> Self {
        let mut by_probe = HashMap::<_, Vec<_>>::new();
        for (probe, answer) in errors.filter_map(|notes| parse(&notes)) {
            by_probe.entry(probe).or_default().push(answer);
        }
        Self { by_probe }
    }

    /// Whether no probe has been answered.
    pub fn is_empty(&self) -> bool {
        self.by_probe.is_empty()
    }

    /// Those to the probe that was given `number`. The module's path begins with the crate's name,
    /// and has no `r#`.
    pub fn to(
        &self,
        (probe, number): (&Probe, usize),
        module: &str,
        inclusion: Inclusion,
    ) -> Result<Measurements, Unanswered> {
        let (all, module) =
            (self.by_probe.get(&number).map_or(&[][..], |it| it), number_of(module));
        let takes_all =
            matches!(inclusion, Inclusion::Once) && all.iter().all(|it| it.module != module);
        let mut answers = HashMap::new();
        for answer in all.iter().filter(|it| takes_all || it.module == module) {
            if answers.entry(answer.question).or_insert(answer).size != answer.size {
                return Err(Unanswered::Contradiction);
            }
        }
        let ty = |value| {
            let answer = |question: Question| answers.get(&question.about(value));
            let (value, padded) = (answer(Question::Value)?, answer(Question::Padded)?.size);
            let size = answer(Question::Room).unwrap_or(value).size;
            let align = padded.zip(size).map(|(padded, size)| padded.saturating_sub(size).max(1));
            let [copy, real] = &probe.futures;
            Some(Type { name: value.name.replace(copy, real), size, align })
        };
        let values = (0..probe.values).map(ty).collect::<Option<_>>();
        let (values, body) = values.zip(ty(probe.values)).ok_or(Unanswered::Silence)?;
        let (returned, rewritten) = (ty(probe.values + 1), ty(probe.values + 2));
        let annotations = (probe.values + WHOLE_FUTURES..).take(probe.annotations).map(ty);
        let annotations = annotations.collect::<Option<_>>().ok_or(Unanswered::Silence)?;
        Ok(Measurements { values, body, returned, rewritten, annotations })
    }
}

/// Gives the number of the probe, too.
fn parse(notes: &[&str]) -> Option<(usize, Answer)> {
    let note = |prefix| notes.iter().find_map(|note| note.strip_prefix(prefix));
    let (target, _) = note("target type: `([u8; ")?.split_once("])`")?;
    let mut numbers = target.split("], [(); ").map(|it| it.parse::<usize>().ok());
    let question = numbers.next()??.checked_sub(FIRST_TARGET)?;
    let (probe, module) = (numbers.next()??, numbers.next()??.try_into().ok()?);
    let (name, size) = note("source type: `")?.split_once("` (")?;
    let bits = size.strip_suffix(" bits)").and_then(|bits| bits.parse::<u64>().ok());
    Some((probe, Answer { module, question, name: name.to_owned(), size: bits.map(|it| it / 8) }))
}

fn number_of(module: &str) -> u32 {
    module.bytes().fold(HASH_START, |hash, byte| (hash ^ u32::from(byte)).wrapping_mul(HASH_FACTOR))
}

/// A constant expression for [`number_of`] the module that it stands in.
pub(super) fn number_of_this_module() -> TokenStream {
    quote!({
        let (mut __path, mut __hash) = (::core::module_path!().as_bytes(), #HASH_START);
        loop {
            __path = match __path {
                [] => break __hash as ::core::primitive::usize,
                [b'r', b'#', __rest @ ..] => __rest,
                [__byte, __rest @ ..] => {
                    __hash = (__hash ^ *__byte as ::core::primitive::u32).wrapping_mul(#HASH_FACTOR);
                    __rest
                }
            };
        }
    })
}
