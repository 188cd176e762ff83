//! The built-in functions, each declared once for the compiler, `:help`, completion and the
//! reference page.

use super::declaration::{Declaration, Kind, Omitted, Parameter, Topic};

const fn required(name: &'static str, kind: Kind) -> Parameter {
    Parameter {
        name,
        kind,
        omitted: Omitted::Refused,
    }
}

const fn plain(name: &'static str) -> Parameter {
    required(name, Kind::Plain)
}

impl Parameter {
    const fn or(self, omitted: Omitted) -> Self {
        Self { omitted, ..self }
    }
}

const POOL: Parameter = plain("p");
const NUMBER: Parameter = plain("x");
const LIST: Parameter = plain("xs");
const HOW_MANY: Parameter = plain("n").or(Omitted::Whole(1));
const DIE: Parameter = required("x", Kind::Die);
const TEST: Parameter = required("test", Kind::Test);
const FUNCTION: Parameter = required("f", Kind::Function);
const SEVERAL: Parameter = required("a", Kind::Variadic);

macro_rules! builtins {
    ($($topic:ident { $($variant:ident $name:literal $parameters:tt $doc:literal $example:literal;)* })*
     ; $($(#[$meaning:meta])* $own:ident $own_name:literal;)*) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        pub enum Builtin {
            $($(#[doc = $doc] $variant,)*)*
            $($(#[$meaning])* $own,)*
        }

        impl Builtin {
            /// Those that a script can call, in the order of the reference page.
            pub const ALL: &'static [Builtin] = &[$($(Builtin::$variant,)*)*];

            pub fn declaration(self) -> &'static Declaration {
                const DECLARATIONS: &[Declaration] = &[$($(Declaration {
                    name: $name,
                    parameters: &$parameters,
                    doc: $doc,
                    example: $example,
                    topic: Topic::$topic,
                },)*)* $(Declaration {
                    name: $own_name,
                    parameters: &[],
                    doc: "",
                    example: "",
                    topic: Topic::Pools,
                },)*];
                &DECLARATIONS[self as usize]
            }
        }
    };
}

impl Builtin {
    /// Whether the argument at this place, of so many, stays a pool. Any other stands for its total.
    pub fn takes_pool(self, place: usize, arguments: usize) -> bool {
        use Builtin::*;
        match self {
            Pool | Pack => true,
            SweepFaces | SweepMembers => place >= 2,
            Max | Min => arguments == 1,
            Without | PairOff => place < 2,
            Amounts | Sweeps => true,
            Draw => place == 1,
            Sum | Size | Count | Any | All | Keep | Each | Highest | Lowest | DropHighest
            | DropLowest | Middle | Sorted | Unique | Sets | Straight | Fold | Subsets | Take
            | Skip | Choose | Best | Window | Filled | Last => place == 0,
            _ => false,
        }
    }

    /// How many values it hands to its function or test.
    pub fn values_handed_on(self) -> usize {
        match self {
            Builtin::Fold => 3,
            Builtin::PairOff => 2,
            _ => 1,
        }
    }

    /// Whether it rolls even if no argument does.
    pub fn rolls(self) -> bool {
        matches!(self, Builtin::Flip | Builtin::Draw)
    }

    pub fn name(self) -> &'static str {
        self.declaration().name
    }

    pub fn named(name: &str) -> Option<Builtin> {
        Self::ALL.iter().copied().find(|it| it.name() == name)
    }
}

builtins! {
    Dice {
        Flip "flip" [plain("p")]
            "True with chance `p`."
            "flip(1/3)";
        Draw "draw" [plain("n"), plain("list")]
            "A pool of `n` items drawn from a list without replacement."
            "count(draw(5, [\"ace\": 4, \"other\": 48]), == \"ace\")";
        Reroll "reroll" [DIE, TEST, plain("times").or(Omitted::Whole(1))]
            "Rolls again while the test holds, at most `times` times. The last roll stands."
            "2 of reroll(d6, <= 2)";
        RerollUntil "reroll_until" [DIE, TEST]
            "Rolls again until the test holds."
            "reroll_until(d6, >= 3)";
        Explode "explode" [DIE, TEST.or(Omitted::Nothing), plain("times").or(Omitted::Nothing)]
            "Rolls again and adds while the test holds. By default: on the top outcome, without limit."
            "explode(d10, >= 9, times: 2)";
    }
    Pools {
        Pool "pool" [SEVERAL]
            "One pool from dice, pools and lists."
            "highest(pool(d8, d10, 2d6), 2)";
        Sum "sum" [POOL]
            "The total of the members."
            "reroll(sum(2d6), <= 4)";
        Size "size" [POOL]
            "The number of members."
            "size(unique(4d6))";
        Count "count" [POOL, TEST]
            "How many members pass the test."
            "count(10d6, >= 5)";
        Any "any" [POOL, TEST]
            "Whether some member passes the test."
            "any(4d6, == 6)";
        All "all" [POOL, TEST]
            "Whether every member passes the test."
            "all(3d6, >= 3)";
        Keep "keep" [POOL, TEST]
            "The members that pass the test; a list for a list."
            "keep(5d6, >= 4)";
        Each "each" [POOL, FUNCTION]
            "`f` of each member; a list for a list. `f` may roll, anew for each member."
            "each(4d6, face => if face == 6 { d3 } else { 0 })";
        Highest "highest" [POOL, HOW_MANY]
            "The pool of the `n` highest members."
            "highest(4d6, 3)";
        Lowest "lowest" [POOL, HOW_MANY]
            "The pool of the `n` lowest members."
            "lowest(2d20)";
        DropHighest "drop_highest" [POOL, HOW_MANY]
            "The pool without its `n` highest members."
            "drop_highest(3d6)";
        DropLowest "drop_lowest" [POOL, HOW_MANY]
            "The pool without its `n` lowest members."
            "drop_lowest(5d6, 2)";
        Middle "middle" [POOL, HOW_MANY]
            "The pool of the `n` middle members. An odd one over is dropped from the low end."
            "middle(3d20)";
        Sorted "sorted" [POOL]
            "The members as a list, highest first."
            "sorted(2d4)";
        Unique "unique" [POOL]
            "One of each face; a list for a list."
            "unique(3d6)";
        Without "without" [POOL, plain("q")]
            "`p` less one member for each equal member of `q`; a list for a list."
            "size(without(3d6, 2d6))";
        Sets "sets" [POOL]
            "The pool of the sizes of the groups of equal faces."
            "highest(sets(5d6)) >= 3";
        Straight "straight" [POOL]
            "The length of the longest run of consecutive whole numbers."
            "straight(5d6) >= 4";
        PairOff "pair_off" [plain("a"), plain("b"), FUNCTION]
            "Pairs highest with highest, and so on until one pool runs out: the pool of `f(x, y)`."
            "pair_off(3d6, 2d6, (attack, defence) => attack > defence)";
        Fold "fold" [POOL, plain("start"), FUNCTION]
            "Applies `f(state, face, n)` to each distinct face, highest first; `n` members show it."
            "fold(4d6, 0, (pairs, face, n) => pairs + n // 2)";
        Subsets "subsets" [POOL]
            "A list of the distinct sub-pools, each as a sorted list; shorter ones first, then higher ones. Equal dice give a sub-pool only once."
            "subsets([2, 2, 5])";
    }
    Numbers {
        Max "max" [SEVERAL]
            "The highest member of one pool or list, or the highest total of several arguments."
            "max(2d6, d12)";
        Min "min" [SEVERAL]
            "The lowest member of one pool or list, or the lowest total of several arguments."
            "min(2d6, d12)";
        Abs "abs" [NUMBER]
            "The number without its sign."
            "abs(d6 - d6)";
        Floor "floor" [NUMBER]
            "Rounds down."
            "floor(d6 / 2)";
        Ceil "ceil" [NUMBER]
            "Rounds up."
            "ceil(d6 / 2)";
        Round "round" [NUMBER]
            "Rounds to the nearest whole number, halves away from zero."
            "round(d10 / 4)";
        Clamp "clamp" [NUMBER, plain("low"), plain("high")]
            "The number from `low` to `high` that is nearest to `x`."
            "clamp(2d6, 4, 10)";
        Sqrt "sqrt" [NUMBER]
            "The square root: approximate, unless `x` is a perfect square."
            "sqrt(2)";
        Ln "ln" [NUMBER]
            "The natural logarithm, approximate."
            "ln(10)";
        Log2 "log2" [NUMBER]
            "The logarithm to base 2, approximate."
            "log2(6)";
        Exp "exp" [NUMBER]
            "e to the power `x`, approximate."
            "exp(1)";
    }
    Lists {
        Join "join" [plain("a"), plain("b")]
            "The items of one list, then those of the other."
            "join([1, 2], [3])";
        Reverse "reverse" [LIST]
            "The items, last first."
            "reverse(1..4)";
        Take "take" [LIST, plain("n")]
            "The first `n` items."
            "take(sorted(3d4), 2)";
        Skip "skip" [LIST, plain("n")]
            "All but the first `n` items."
            "skip([5, 6, 7], 1)";
        Position "position" [LIST, TEST]
            "The place of the first item that passes the test, counted from 1; 0 if none does."
            "position([2, 5, 9], >= 4)";
    }
    Queries {
        Mean "mean" [DIE]
            "The average outcome; for records, field by field."
            "mean(4d6kh3)";
        Variance "variance" [DIE]
            "The average squared distance from the mean."
            "variance(3d6)";
        Sd "sd" [DIE]
            "The standard deviation: the square root of the variance."
            "sd(3d6)";
        Chance "chance" [required("c", Kind::Die)]
            "The chance that a condition holds."
            "chance(2d6 >= 7)";
        Median "median" [DIE]
            "The least outcome whose cumulative chance is at least a half."
            "median(3d6)";
        Quantile "quantile" [DIE, plain("p")]
            "The least outcome whose cumulative chance is at least `p`."
            "quantile(3d6, 0.9)";
        Outcomes "outcomes" [DIE]
            "A rising list of the outcomes that can happen."
            "outcomes(d4 * d4)";
        Choose "choose" [plain("options"), FUNCTION]
            "The option for which `f(option)` has the highest mean; the first one on a tie."
            "choose(1..6, n => if d6 >= n { n } else { 0 })";
        Best "best" [plain("options"), FUNCTION]
            "Plays the option that `choose` picks: `f(choose(options, f))`."
            "best(1..6, n => if d6 >= n { n } else { 0 })";
    }
    Errors {
        Fail "fail" [plain("message")]
            "Stops the script with this message, if there is any chance of getting here."
            "fn save(needed) = if needed in 2..6 { d6 >= needed } else { fail(\"No save needs {needed}+\") }\nsave(3)";
    }
    // Only the compiler writes the rest.
    ;
    /// A list of its arguments, in which a pool stays a pool.
    Pack "pack";
    /// `(start, step, pool)`: the state after `step(state, member)` for each member, highest first, in a
    /// list. That is empty, and nothing is asked of the pool, unless a sweep is the quick way.
    SweepMembers "sweep_members";
    /// `(start, step, faces, only_presence, pool, perhaps another)`: the same, with a call of
    /// `step(state, face, n, perhaps another)` for each of a list of faces, even if none shows it.
    SweepFaces "sweep_faces";
    /// `(pool, places)`: the pool of the members at a range of places from the highest. It is empty
    /// unless they are sure to be there, and to be numbers.
    Window "window";
    /// `(start, tests_first, next, ends)`: a counter's last value, listed once for each round that it
    /// takes to pass `ends`. The list is empty unless that is certain, and neither very few nor very many.
    Rounds "rounds";
    /// 1 for a pool or list that has a member, else 0.
    Filled "filled";
    /// A named pool as a roll of its own that agrees with its answers so far, for its last question.
    Last "last";
    /// Whether all that its arguments may be are numbers or records. It leaves them unrolled.
    Amounts "amounts";
    /// Whether the pools among its arguments are better swept than gone through roll by roll.
    Sweeps "sweeps";
}
