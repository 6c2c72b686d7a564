//! The one error type: what went wrong, where, and what might have been meant.

use std::fmt;
use std::ops::Range;

/// The result of anything in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

macro_rules! error_kinds {
    ($($(#[$doc:meta])* $kind:ident = $code:literal,)*) => {
        /// The cause of an [`Error`], for programs to branch on.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum ErrorKind {
            $($(#[$doc])* $kind,)*
        }

        impl ErrorKind {
            /// The name of this kind in JSON and in Python, such as `flipped-edge`.
            pub fn code(self) -> &'static str {
                match self {
                    $(Self::$kind => $code,)*
                }
            }
        }
    };
}

error_kinds! {
    /// Text that does not follow its notation.
    Syntax = "syntax",
    /// A move that the puzzle does not have.
    UnknownMove = "unknown-move",
    /// A puzzle, goal, method or alg set that is not known by this name.
    UnknownName = "unknown-name",
    /// Too few or too many stickers or pieces.
    WrongLength = "wrong-length",
    /// A colour that is on too few or too many stickers.
    ColourCount = "colour-count",
    /// Two centres of one colour.
    DuplicateCentre = "duplicate-centre",
    /// A piece whose colours no piece has.
    ImpossiblePiece = "impossible-piece",
    /// A corner whose colours run the wrong way round.
    MirroredCorner = "mirrored-corner",
    /// A piece that appears twice, so that another is missing.
    DuplicatePiece = "duplicate-piece",
    /// Edge flips that do not add up.
    FlippedEdge = "flipped-edge",
    /// Corner twists that do not add up.
    TwistedCorner = "twisted-corner",
    /// Two pieces exchanged.
    Parity = "parity",
    /// Centre turns of a picture cube that do not agree with its corners.
    CentreParity = "centre-parity",
    /// Stickers that are valid only in another face order.
    FaceOrder = "face-order",
    /// Stickers that are valid only with a face turned or mirrored.
    FaceTurned = "face-turned",
    /// A position that no moves of the puzzle lead to.
    NotInGroup = "not-in-group",
    /// A malformed picture, or puzzle, method, cost, alg-set or progress file.
    BadFile = "bad-file",
    /// Input past one of the documented limits.
    Limit = "limit",
    /// A feature that the input asks for and Turnwise does not have.
    Unsupported = "unsupported",
    /// Options that are wrong or do not go together.
    Usage = "usage",
    /// A goal that the allowed moves cannot reach.
    Unreachable = "unreachable",
    /// No solution within the length or the time allowed.
    NoSolution = "no-solution",
    /// A job that does not fit in the memory allowed.
    Memory = "memory",
    /// Stopped through a [`Cancel`](crate::Cancel) before there was any answer.
    Cancelled = "cancelled",
    /// A file that cannot be read or written.
    Io = "io",
    /// A fault in Turnwise itself, such as a solution that failed its check.
    Internal = "internal",
    /// Photos or readings in which no cube can be made out.
    NoCube = "no-cube",
    /// A move that the position does not allow, such as a Square-1's twist through a corner.
    ImpossibleMove = "impossible-move",
}

/// A possible position that is close to an impossible one.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Repair {
    pub(crate) description: String,
    pub(crate) facelets: String,
    pub(crate) typed: String,
    pub(crate) stickers: Vec<usize>,
}

impl Repair {
    /// The slip that this repair undoes, in plain words.
    pub fn description(&self) -> &str {
        &self.description
    }

    /// The whole repaired position, as [`Position::facelets`](crate::Position::facelets) writes it.
    pub fn facelets(&self) -> &str {
        &self.facelets
    }

    /// The same as the user would have typed it: in their symbols, face order and layout.
    pub fn typed(&self) -> &str {
        &self.typed
    }

    /// The stickers that change, counted from 0 in `URFDLB` order.
    pub fn stickers(&self) -> &[usize] {
        &self.stickers
    }
}

/// Why something failed. Its `Display` is a sentence for the user.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    span: Option<Range<usize>>,
    stickers: Vec<usize>,
    repairs: Vec<Repair>,
    goal_repairs: Vec<Repair>,
    lower_bound: Option<u32>,
}

impl Error {
    /// An error with a message that starts in lower case and has no full stop.
    pub fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details {
            kind,
            message: message.into(),
            span: None,
            stickers: Vec::new(),
            repairs: Vec::new(),
            goal_repairs: Vec::new(),
            lower_bound: None,
        }))
    }

    /// Options that are wrong or do not go together.
    pub(crate) fn usage(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::Usage, message)
    }

    /// The cause.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The cause and the place, in words.
    pub fn message(&self) -> &str {
        &self.0.message
    }

    /// The bytes of the input that are at fault.
    pub fn span(&self) -> Option<Range<usize>> {
        self.0.span.clone()
    }

    /// The stickers at fault, counted from 0 in `URFDLB` order.
    pub fn stickers(&self) -> &[usize] {
        &self.0.stickers
    }

    /// The positions that may have been meant, likeliest first.
    pub fn repairs(&self) -> &[Repair] {
        &self.0.repairs
    }

    /// The goals that may have been meant, if the fault is in a request's goal and not its position.
    pub(crate) fn goal_repairs(&self) -> &[Repair] {
        &self.0.goal_repairs
    }

    /// For a search that ended without a solution: none is shorter than this.
    pub fn lower_bound(&self) -> Option<u32> {
        self.0.lower_bound
    }

    pub(crate) fn at(mut self, span: Range<usize>) -> Self {
        self.0.span = Some(span);
        self
    }

    /// For an error in text that we made from the user's, where a span would mislead.
    pub(crate) fn unplaced(mut self) -> Self {
        self.0.span = None;
        self
    }

    /// Puts a place, such as `line 3`, in front of the message.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    pub(crate) fn with_stickers(mut self, stickers: Vec<usize>) -> Self {
        self.0.stickers = stickers;
        self
    }

    pub(crate) fn with_repairs(mut self, repairs: Vec<Repair>) -> Self {
        self.0.repairs = repairs;
        self
    }

    /// The same fault, found in the text of a goal: nothing in it then points into the position.
    pub(crate) fn in_goal(self) -> Self {
        let mut error = Self::new(self.0.kind, self.0.message);
        error.0.goal_repairs = self.0.repairs;
        error.within("--goal")
    }

    pub(crate) fn with_lower_bound(mut self, bound: u32) -> Self {
        self.0.lower_bound = Some(bound);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}
