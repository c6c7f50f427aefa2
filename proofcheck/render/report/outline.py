"""What the templates ask about a paper: what goes where, and how each formula reads."""

from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from functools import cached_property

from proofcheck.audit.certificates import certificate_files
from proofcheck.audit.decimals import exact_text
from proofcheck.audit.results import (
    Audit,
    ClaimResult,
    ErratumResult,
    LemmaResult,
    ParameterValue,
    Series,
)
from proofcheck.kernel.certificate import Certificate, Verdict
from proofcheck.kernel.expand import expand
from proofcheck.kernel.intervals import Interval
from proofcheck.kernel.statement import Statement
from proofcheck.kernel.terms import ZERO, Term, node, num, subterms, var
from proofcheck.kernel.tidy import tidy
from proofcheck.syntax.layout import readable
from proofcheck.syntax.printer import head
from proofcheck.syntax.tex import AND, relations_tex, tex
from proofcheck.syntax.tex_width import width
from proofcheck.syntax.written import conjuncts

from ..glossary import Glossary
from .domains import chains, hypotheses_tex, standing_hypotheses
from .formulas import LINE, numeric
from .graph import MOST_NODES, Layout, layout

_LONGEST_DERIVED = 160  # characters of LaTeX, which tell a tall formula as well as a wide one
_ROOM_TO_GROW = 4


class Outline:
    def __init__(self, audit: Audit) -> None:
        self.audit = audit
        self.glossary = Glossary(audit.parameters, self.name)

    def key(self, part: LemmaResult | ClaimResult) -> str:
        """The id by which this paper's `uses` and supports name it."""
        return part.id if part.paper == self.audit.paper else f"{part.paper}:{part.id}"

    @cached_property
    def lemmas(self) -> dict[str, LemmaResult]:
        return {self.key(lemma): lemma for lemma in (*self.audit.lemmas, *self.audit.supporting)}

    @cached_property
    def claims(self) -> dict[str, ClaimResult]:
        return {self.key(c): c for lemma in self.lemmas.values() for c in lemma.claims}

    @cached_property
    def anchors(self) -> dict[str, str]:
        """Labels for TeX, which cannot take an author's ids."""
        return {key: f"at{k}" for k, key in enumerate((*self.lemmas, *self.claims))}

    def lemma_of(self, key: str) -> LemmaResult:
        return self.lemmas[key.partition("/")[0]]

    def outside(self, lemma: LemmaResult, keys: Iterable[str]) -> list[str]:
        return [key for key in keys if self.lemma_of(key) is not lemma]

    def by_lemma(self, keys: Iterable[str]) -> list[tuple[LemmaResult, list[ClaimResult]]]:
        """In the order of the paper. A lemma that is named as a whole comes without claims."""
        groups: dict[str, list[ClaimResult]] = {}
        known = (key for key in keys if key in self.anchors)
        for key in sorted(known, key=lambda key: int(self.anchors[key][2:])):
            groups.setdefault(key.partition("/")[0], []).extend(
                filter(None, [self.claims.get(key)])
            )
        order = sorted(groups, key=lambda key: int(self.anchors[key][2:]))
        return [(self.lemmas[key], groups[key]) for key in order]

    @cached_property
    def assumptions(self) -> list[str]:
        assumed = (item for item in self.claims.items() if item[1].verdict == Verdict.ASSUMED)
        return [key for key, claim in assumed if not claim.as_printed]

    @cached_property
    def troubles(self) -> list[ClaimResult]:
        return [claim for claim in self.claims.values() if not claim.ok]

    @cached_property
    def errata(self) -> dict[str, ErratumResult]:
        """Keyed by the printed claim."""
        return {erratum.printed.id: erratum for erratum in self.audit.errata}

    @cached_property
    def repairs(self) -> set[str]:
        return {self.key(erratum.repaired) for erratum in self.audit.errata}

    @cached_property
    def repaired(self) -> list[str]:
        """The lemmas with an erratum that matters."""
        return [x.id for x in self.audit.lemmas if any(erratum.matters for erratum in x.errata)]

    @property
    def conditions(self) -> list[tuple[ClaimResult, tuple[Term, ...], Interval]]:
        """Each inequality that the parameters must meet, with its margin. A table counts as one."""
        rows: list[tuple[ClaimResult, tuple[Term, ...], Interval]] = []
        for claim in (claim for claim in self.audit.claims if claim.role == "condition"):
            rows += [(claim, (margin.relation,), margin.slack) for margin in claim.result.margins]
            if claim.table and claim.table.least_margin and claim.result.statement:
                rows.append((claim, claim.result.statement.claims, claim.table.least_margin.slack))
        return rows

    def counts(self, claims: Iterable[ClaimResult]) -> Counter[str]:
        """The printed sides of errata count as `errata` if they came out as expected."""
        return Counter("errata" if c.as_printed and c.ok else str(c.verdict) for c in claims)

    def graph(self) -> Layout | None:
        """Of the paper's lemmas, and those of others that it uses directly."""
        uses: dict[str, list[str]] = {}
        for lemma in self.audit.lemmas:
            named = (*lemma.uses, *(key for claim in lemma.claims for key in claim.uses))
            uses[lemma.id] = [key.partition("/")[0] for key in named]
        foreign = {key: list[str]() for keys in uses.values() for key in keys if key not in uses}
        return layout(foreign | uses) if 1 < len(uses) + len(foreign) <= MOST_NODES else None

    def certificate(self, claim: ClaimResult) -> str:
        """Its file, or for a table its folder, within the folder of its paper."""
        names = [name for name, result in certificate_files(claim) if result.certificate]
        name = names[0].partition("/")[2] if names else ""
        return name.rpartition("/")[0] + "/" if name and claim.table else name

    def tex(self, term: Term) -> str:
        return tex(term, self.audit.notation)

    def name(self, name: str) -> str:
        return self.tex(var(name))

    def values(self, parameters: Iterable[ParameterValue]) -> Iterator[str]:
        for p in parameters:
            value = self.constant(p.value) if p.value.op == "num" else self.tex(p.value)
            yield f"{self.name(p.name)} = {value}"

    @cached_property
    def _parts(self) -> list[Term]:
        statements = filter(None, (claim.result.statement for claim in self.claims.values()))
        return list(subterms(*(term for s in statements for term in (*s.claims, *s.given))))

    def has_function(self, name: str) -> bool:
        return any(part.op == name for part in self._parts)

    @cached_property
    def names(self) -> dict[str, str]:
        """The LaTeX of each name that the formulas use, for when the prose uses it too."""
        names = {part.name for part in self._parts if part.name} | set(self.audit.notation)
        return {name: shown for name in names if "#" not in (shown := self.name(name))}

    def throughout(self, lemma: LemmaResult) -> tuple[Term, ...]:
        """The hypotheses that stand at its head, in place of each claim's."""
        return standing_hypotheses([s for claim in lemma.claims if (s := claim.result.statement)])

    def hypotheses(self, given: Iterable[Term], but: Collection[Term] = ()) -> list[str]:
        own = [hypothesis for hypothesis in chains(given) if hypothesis not in but]
        return list(hypotheses_tex(own, self.audit.notation))

    def index(self) -> dict[str, list[int]]:
        """Each symbol, with the numbers of its definitions among those that were printed."""
        found: dict[str, list[int]] = {}
        numbered = enumerate(self.glossary.printed, 1)
        for number, definition in sorted(numbered, key=lambda item: item[1].name.lower()):
            found.setdefault(self.tex(head(definition)), []).append(number)
        return {symbol: sorted(numbers) for symbol, numbers in found.items()}

    def witness(self, certificate: Certificate) -> list[str]:
        """Without the values that the hypotheses give already."""
        equations = (
            h.args for h in conjuncts(node("and", *certificate.statement.given)) if h.op == "="
        )
        given = {left for left, right in equations if not expand(right).free}
        point = sorted(certificate.point.items(), key=lambda item: item[0].lower())
        return [f"{self.name(x)} = {self.tex(value)}" for x, value in point if var(x) not in given]

    def relations(self, relations: tuple[Term, ...]) -> str:
        return relations_tex(relations, self.audit.notation)

    def displays(self, statement: Statement) -> Iterator[str]:
        """The claims. A matrix that is too wide for the page is given entry by entry."""
        wide = [claim for claim in statement.claims if claim.op == "psd" and self._is_wide(claim)]
        if others := tuple(claim for claim in statement.claims if claim not in wide):
            yield self.relations(others)
        for claim in wide:
            rows = [row.args for row in claim.args[0].args]
            is_symmetric = rows == list(zip(*rows, strict=True))
            which = rf"{'symmetric ' * is_symmetric}${len(rows)} \times {len(rows)}$ matrix"
            yield rf"\mathsf{{M}} \succeq 0, \text{{ for the {which} whose nonzero entries are}}"
            yield AND.join(
                rf"\mathsf{{M}}_{{{i + 1},{j + 1}}} = {self.tex(row[j])}"
                for i, row in enumerate(rows)
                for j in range(i * is_symmetric, len(row))
                if row[j] is not ZERO
            )

    def _is_wide(self, psd: Term) -> bool:
        columns = zip(*(row.args for row in psd.args[0].args), strict=True)
        return sum(2 + max(width(self.tex(e)) for e in column) for column in columns) > 1.2 * LINE

    def constant(self, term: Term) -> str:
        value = tidy(expand(term))
        return numeric(exact_text(value.value)) if value.op == "num" else self.brief(term)

    def brief(self, term: Term, most: int = _LONGEST_DERIVED) -> str:
        """Nothing, if derived algebra would be a wall. Statements are never cut."""
        shown = self.tex(term)
        return shown if len(shown) <= most else ""

    def derived(self, series: Series) -> str:
        """The series as it follows from the definitions, unless it is far longer than printed."""
        x = var(series.expansion.variable)
        powers = [[], [x], *([node("pow", x, num(k))] for k in range(2, len(series.coefficients)))]
        terms = [
            _term_of_series(readable(coefficient.derived), powers[coefficient.power])
            for coefficient in series.coefficients
            if coefficient.derived is not ZERO
        ]
        shown = self.brief(node("add", *terms))
        is_repeat = all(coefficient.agrees for coefficient in series.coefficients)
        most = width(self.tex(series.expansion.printed)) + _ROOM_TO_GROW
        return "" if is_repeat and width(shown) > most else shown

    def shared_definitions(self, lemma: LemmaResult) -> list[Term]:
        """Those that several of its claims use, which stand at its head."""
        uses = Counter(d for claim in lemma.claims for d in claim.definitions)
        first = {self.name(d.name): d for d in reversed(uses)}
        shared = (d for d, count in uses.items() if count > 1 and first[self.name(d.name)] is d)
        return self.glossary.unprinted(shared)


def _term_of_series(coefficient: Term, power: list[Term]) -> Term:
    if coefficient.op == "neg" or (coefficient.op == "num" and coefficient.value < 0):
        size = coefficient.args[0] if coefficient.args else num(-coefficient.value)
        return node("neg", _term_of_series(size, power))
    return power[0] if power and coefficient is num(1) else node("mul", coefficient, *power)
