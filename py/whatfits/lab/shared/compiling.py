"""Compile templates to quicker Python than Jinja does. A browser only runs the result.

Most of an edit's time went into Jinja's layers around each call, each part and each value.
"""

from keyword import iskeyword

import jinja2
from jinja2 import nodes
from jinja2.compiler import CodeGenerator, Frame, MacroRef

from whatfits.lab.shared.templates import make_environment


class _Generator(CodeGenerator):
    def visit_Template(self, node: nodes.Template, frame: Frame | None = None) -> None:
        super().visit_Template(node, frame)
        self.writeline("from whatfits.lab.shared.escaping import escape, markup_join")

    def visit_Call(self, node: nodes.Call, frame: Frame, forward_caller: bool = False) -> None:
        """Directly: nothing that our templates call asks for Jinja's context."""
        if node.dyn_args or node.dyn_kwargs or any(iskeyword(each.key) for each in node.kwargs):
            return super().visit_Call(node, frame, forward_caller=forward_caller)
        self.visit(node.node, frame)
        self.write("(")
        for argument in (*node.args, *node.kwargs):
            self.visit(argument, frame)
            self.write(", ")
        return self.write("caller=caller)" if forward_caller else ")")

    def macro_def(self, macro_ref: MacroRef, frame: Frame) -> None:
        """A part's body is a plain function, since most parts are never called."""
        match macro_ref.node:
            case nodes.CallBlock(call=nodes.Call(node=nodes.Name(name="part"))):
                self.write("macro")
            case _:
                super().macro_def(macro_ref, frame)


def compiling_environment(loader: jinja2.BaseLoader) -> jinja2.Environment:
    environment = make_environment(loader)
    environment.code_generator_class = _Generator
    return environment
