"""Contracts for import-linter."""

import sys
from graphlib import CycleError, TopologicalSorter

from importlinter import Contract, ContractCheck, fields, output


class Acyclic(Contract):
    """No module imports itself, directly or not. `acyclic_siblings` would look at folders."""

    def check(self, graph, verbose):
        imports = {x: graph.find_modules_directly_imported_by(x) for x in graph.modules}
        try:
            TopologicalSorter(imports).prepare()
        except CycleError as error:
            return ContractCheck(kept=False, metadata={"cycle": error.args[1]})
        return ContractCheck(kept=True)

    def render_broken_contract(self, check):
        output.print_error(" -> ".join(reversed(check.metadata["cycle"])))


class Allowed(Contract):
    """A package imports, directly or not, exactly what a list allows."""

    source = fields.StringField()
    allowed = fields.SetField(subfield=fields.StringField())

    def check(self, graph, verbose):
        own = graph.find_descendants(self.source) | {self.source}
        used = graph.find_upstream_modules(self.source, as_package=True) - own
        used -= sys.stdlib_module_names
        # The list must stay exact, since the manual gives it as the trusted code.
        wrong = used ^ set(self.allowed)
        return ContractCheck(kept=not wrong, metadata={"wrong": sorted(wrong), "used": used})

    def render_broken_contract(self, check):
        for name in check.metadata["wrong"]:
            fault = "is not allowed" if name in check.metadata["used"] else "is listed but unused"
            output.print_error(f"{name} {fault}")
