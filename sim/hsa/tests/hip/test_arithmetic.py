"""The sequences that LLVM and AMD's maths library emit, against exact arithmetic on random operands."""

import math
import random
import struct
import unittest
from fractions import Fraction

from harness import fetch, hip, module, pack

COUNT = 4096
# By struct's code: the C type, the code of an integer of that size, and the bits of precision and of exponent.
FORMATS = {"e": ("_Float16", "H", 11, 5), "f": ("float", "I", 24, 8), "d": ("double", "Q", 53, 11)}
TYPES = {code: format[0] for code, format in FORMATS.items()} | {"q": "long long", "Q": "unsigned long long"}
# In the order of their numbers in MODE.
ROUNDINGS = [round, math.ceil, math.floor, math.trunc]


def evaluate(code, expressions, operands):
    """The value of each expression in a, b and c, for each triple of operands."""
    statements = "".join(f"*out++ = {expression};" for expression in expressions)
    source = f"""KERNEL evaluate({TYPES[code]} *in, {TYPES[code]} *out) {{
        int i = blockIdx.x * 64 + threadIdx.x;
        auto a = in[3 * i], b = in[3 * i + 1], c = in[3 * i + 2];
        out += {len(expressions)} * i;
        {statements} }}"""
    inputs = hip.upload(b"".join(pack(code, triple) for triple in operands))
    out = hip.create("Malloc", 8 * COUNT * len(expressions))
    hip.launch(module(source), "evaluate", [COUNT // 64], [64], [inputs, out])
    results = fetch(out, code, COUNT * len(expressions))
    return [results[index :: len(expressions)] for index in range(len(expressions))]


def finite_operands(code):
    """None is zero. Exponents favour both ends of the range, and its middle."""
    _, integer, precision, exponent_bits = FORMATS[code]
    draw, top = random.Random(code), 2**exponent_bits - 2

    def value():
        near = draw.randint(0, min(draw.choice([2, precision + 4]), top // 2))
        exponent = draw.choice([near, top - near, top // 2 + near, top // 2 - near, draw.randint(0, top)])
        fraction = draw.getrandbits(precision - 1) >> draw.choice([0, 0, draw.randrange(precision)])
        bits = (draw.getrandbits(1) << exponent_bits | exponent) << precision - 1 | max(fraction, exponent == 0)
        return struct.unpack(code, struct.pack(integer, bits))[0]

    return [(value(), value(), value()) for _ in range(COUNT)]


def rounded(code, exact, rounding=round):
    """A fraction in the given format. The sign of a zero is not kept."""
    _, _, precision, exponent_bits = FORMATS[code]
    bias = 2 ** (exponent_bits - 1) - 1
    exponent = abs(exact.numerator).bit_length() - exact.denominator.bit_length()
    exponent -= abs(exact) < Fraction(2) ** exponent
    unit = Fraction(2) ** (max(exponent, 1 - bias) - precision + 1)
    value, sign = rounding(exact / unit) * unit, 1 if exact > 0 else -1
    if abs(value) < 2 ** (bias + 1):
        return float(value)
    return sign * (math.inf if rounding(sign * 0.75) else float(2 ** (bias + 1) - 2 ** (bias + 1 - precision)))


class Arithmetic(unittest.TestCase):
    def check(self, operands, results, reference):
        wrong = [(triple, got, reference(*triple)) for triple, got in zip(operands, results) if got != reference(*triple)]
        self.assertEqual(wrong[:3], [], f"{len(wrong)} wrong")

    def test_division_and_square_root_are_correctly_rounded(self):
        for code in "fd":
            with self.subTest(code):
                operands = finite_operands(code)
                quotients, roots = evaluate(code, ["a / b", "sqrt(fabs(a))"], operands)
                self.check(operands, quotients, lambda a, b, _, code=code: rounded(code, Fraction(a) / Fraction(b)))
                self.check(operands, roots, lambda a, *_, code=code: rounded(code, Fraction(math.sqrt(abs(a)))))

    def test_every_rounding_mode(self):
        operations = {"add": lambda a, b, _: a + b, "mul": lambda a, b, _: a * b, "fma": lambda a, b, c: a * b + c}
        for code in FORMATS:
            operands, width = finite_operands(code), 8 * struct.calcsize(code)
            cases = [(name, mode) for name in operations for mode in range(4)]
            expressions = [
                f'({{ auto r = a; asm volatile("s_round_mode {mode << (0 if code == "f" else 2)}\\n'
                f'v_{name}_f{width} %0, %1, %2{", %3" * (name == "fma")}\\n s_round_mode 0"'
                ' : "=v"(r) : "v"(a), "v"(b), "v"(c)); r; })'
                for name, mode in cases
            ]
            for (name, mode), results in zip(cases, evaluate(code, expressions, operands)):

                def reference(*triple, code=code, name=name, mode=mode):
                    return rounded(code, operations[name](*map(Fraction, triple)), ROUNDINGS[mode])

                with self.subTest(code=code, name=name, mode=mode):
                    self.check(operands, results, reference)

    def test_64_bit_integers(self):
        draw = random.Random(64)
        operands = [[draw.getrandbits(draw.randint(1, 64)) or 1 for _ in range(3)] for _ in range(COUNT)]
        references = {
            "a / b": lambda a, b, _: a // b,
            "a % b": lambda a, b, _: a % b,
            "a * b - c": lambda a, b, c: (a * b - c) % 2**64,
            "__umul64hi(a, b)": lambda a, b, _: a * b >> 64,
            "a << (b & 63) | c >> (b & 63)": lambda a, b, c: a << b % 64 & 2**64 - 1 | c >> b % 64,
            "__clzll(a) + 100 * __popcll(b)": lambda a, b, _: 64 - a.bit_length() + 100 * b.bit_count(),
            "(float)(a >> 1)": lambda a, *_: rounded("f", Fraction(a >> 1)),
            "(double)(a >> 1)": lambda a, *_: rounded("d", Fraction(a >> 1)),
        }
        for (expression, reference), results in zip(references.items(), evaluate("Q", list(references), operands)):
            with self.subTest(expression):
                self.check(operands, results, reference)

    def test_the_maths_library_is_within_a_few_units_of_the_hosts(self):
        references = {
            "sin(a)": lambda a, *_: math.sin(a),
            "cos(a)": lambda a, *_: math.cos(a),
            "tan(a)": lambda a, *_: math.tan(a),
            "log(fabs(a))": lambda a, *_: math.log(abs(a)),
            "exp(fmod(a, decltype(a)(80)))": lambda a, *_: math.exp(math.fmod(a, 80)),
            "atan2(a, b)": lambda a, b, _: math.atan2(a, b),
            "pow(fabs(a), fmod(b, decltype(a)(0.5)))": lambda a, b, _: abs(a) ** math.fmod(b, 0.5),
            "erf(a)": lambda a, *_: math.erf(a),
            "asinh(a)": lambda a, *_: math.asinh(a),
        }
        for code, unit, smallest in (("f", 2**-23, 2**-149), ("d", 2**-52, 2**-1074)):
            operands = finite_operands(code)
            for (expression, reference), results in zip(references.items(), evaluate(code, list(references), operands)):
                with self.subTest(code=code, expression=expression):
                    pairs = ((triple, got, reference(*triple)) for triple, got in zip(operands, results))
                    wrong = [it for it in pairs if not math.isclose(*it[1:], rel_tol=4 * unit, abs_tol=4 * smallest)]
                    self.assertEqual(wrong[:3], [], f"{len(wrong)} wrong")
