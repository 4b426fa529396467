"""Every limit on size and nesting. The table in docs/limits.md lists them."""

from typing import NamedTuple

from gemexact.errors import LimitError, quote


class Limit(NamedTuple):
    """The largest n that a job takes, with rational values and with symbolic ones."""

    job: str
    rational: int
    symbolic: int

    def largest(self, symbolic: bool) -> int:
        """The largest n, with symbolic values or with rational ones."""
        return self.symbolic if symbolic else self.rational

    def require(self, n: int, *, symbolic: bool = False, size: str = "", remedy: str = "") -> None:
        """Raise `LimitError` if n is too large. `size` and `remedy` go into its message."""
        largest = self.largest(symbolic)
        if n > largest:
            rational = f" with symbols, and {self.rational:,} without" if symbolic else ""
            raise LimitError(
                f"n = {quote(n)} is too large for {self.job}{size}. "
                f"The limit is n = {largest:,}{rational}. {remedy or 'Use a smaller n.'}"
            )


FORMULA = Limit("one probability or composition", 1_000_000, 100_000)
BLOCKS = Limit("the law of the number of blocks", 10_000, 200)
LONG_LAW = Limit("the law of the number of blocks or of new types, in digits", 100_000, 100_000)
TOTAL = Limit("a total", 500, 160)
STATE_SUM = Limit("a total with a pseudo-size that is not affine", 50, 25)
EXPECT = Limit("a statistic whose outcomes are listed", 26, 20)
RANKED = Limit("such a statistic in ranked order", 26, 17)
LISTED = Limit("such a statistic in a model that is not Gibbs", 21, 15)
SHAPES = Limit("the blocks and draws of such a model", 50, 50)
ADDITIVE = Limit("the law of an additive statistic", 5_000, 150)
MOMENT = Limit("a moment of the number of blocks", 1_000_000, 500)
LAST_ROW = Limit("a last row of weights", 1_000, 60)
SAMPLE = Limit("one draw", 10_000_000, 1_000_000)
SET_PARTITIONS = Limit("listing set partitions", 1_000, 1_000)
TABLE = Limit("a whole table", 30, 24)
SHARDED = Limit("a table or a statistic on an executor", 36, 28)
TABLE_STRING = Limit("a whole table in one string", 20, 18)
VERIFY = Limit("a check of the built-in statements", 10, 10)
CHECK = Limit("a check of every composition", 20, 20)
DISCOVERY = Limit("the time of a new value", 1_000_000, 200)
DECREMENTS = Limit("a decrement matrix", 300, 60)
NEW_SPECIES = Limit("the law of the number of new types", 10_000, 60)
PLOTTED_ORDERS = Limit("a plot of every composition", 8, 8)
STICK_SUM = Limit("a sum over the sticks of a residual allocation model", 100, 16)
YULE_WRITTEN_OUT = Limit("a Yule-Simon probability that is written out", 100_000, 1_000)
YULE_MOMENT = Limit("a Yule-Simon moment", 1_000, 100)
URN_SHAPES = Limit("the law of the sizes of urns", 36, 14)
URN_SPECTRUM = Limit("the mean number of urns of one size", 100_000, 100)
KINGMAN_BLOCKS = Limit("the number of blocks under a truncated or own density", 300, 300)
STIRLING_BALLS = Limit("the number of blocks under integral weights", 5_000, 5_000)
NUMERICAL_EPPF = Limit("a numerical value under an own density", 64, 64)

INTEGRAL_BITS = 7_000
INTEGRAL_CANCELLATION = 750
INTEGRAL_NODES = 400_000
INTEGRAL_PARAMETER = 10**15
NUMERICAL_BITS = 200
DENSITY_OPERATIONS = 100
TRUNCATED_TOTAL = 24
POINT_COUNT = 10_000
LISTED_VALUES = 100
DISCOVERY_WORK = 4_000_000
MOMENT_ORDER = 200
GENERAL_DEGREE = 20
GENERAL_TERMS = 2_000
CHECKED_ROWS = 24
CHECKED_WEIGHTS = Limit("your own weights, if they are checked row by row", 1_000, 100)
MOMENTS_OF_A_LAW = 12
RECURSION_STEPS = 1_000_000_000
NEUTRAL_WORK = 2_000_000_000
SOLVED_DIGITS = 100
BALL_STEPS = 200_000_000
PACKED_WORK = 20_000_000_000_000
PACKED_BYTES = 4_000_000_000
JOBS = 1_024
CUSTOMERS = 1_000_000_000
CONDITIONED_WORK = 100_000_000_000
PLACINGS = 500
STICKS_SEARCHED = 1_000
STICK_STEPS = 50_000
YULE_DRAWS = 10_000_000
YULE_INVERSE_RHO = 100_000
YULE_DRAWS_OVER_RHO = 100_000_000
URN_SPECTRUM_WORK = 1_000_000
URN_BALLS = 10_000_000
LEAST_DRAWS = 50
EFFECTIVE_DRAWS = 100
CHAIN_MOVES = 20
TESTED_OUTCOMES = 2_500
TESTED_POINTS = 7
DRAW_FILE_BYTES = 100_000_000
FITTED_DRAWS = 10**24
FURTHER_DRAWS = 10**24
SEARCHED_DRAWS = 10_000
ALGEBRAIC_DEGREE = 100
ITERATES = 10_000
SIMULATED_SAMPLES = 100_000
SIMULATED_DRAWS = 10**18
PLOTTED_NAMES = 128
DIGITS = 10_000
WORKING_BITS = 65_536
TEXT_LENGTH = 100_000
TEXT_NESTING = 50
NUMBER_BITS = 2**27
TYPED_BITS = 2**20
TYPED_ARGUMENT = 10_000
TYPED_TERMS = 100_000
POLYNOMIAL_DEGREE = 5_000
POLYNOMIAL_TERMS = 1_000_000
FACTORED_DEGREE = 500
FACTORED_TERMS = 1_500
PRODUCT_WORK = 100_000_000
POLYNOMIAL_BULK = 30_000_000
COMPARED = 6
SECONDS = 20
SYMBOLS = 40
DERIVATIVES = 12
LEADING_TERMS = 12
WRITTEN_OUT = 2_000
FILE_CHARACTERS = 1_000_000
MANUSCRIPT_BYTES = 3_000_000
MANUSCRIPT_FILES = 1_000
INPUT_DEPTH = 15
MACRO_DEPTH = 100
MACRO_TOKENS = 100_000
SIDE_TOKENS = 10_000
STEP_SECONDS = 5
CERTIFICATE_BYTES = 100_000_000
COUNT_FILE_BYTES = 200_000_000
WORKBOOK_BYTES = 200_000_000
TABLE_CELLS = 50_000_000
CELL_CHARACTERS = 100_000
COUNT_DIGITS = 18
