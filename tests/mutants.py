"""Small slips in a piece of code, of the kinds that people make."""

import ast
from copy import deepcopy

OTHERS = {
    ast.Lt: [ast.LtE, ast.Gt],
    ast.LtE: [ast.Lt, ast.GtE],
    ast.Gt: [ast.GtE, ast.Lt],
    ast.GtE: [ast.Gt, ast.LtE],
    ast.Eq: [ast.NotEq],
    ast.NotEq: [ast.Eq],
    ast.In: [ast.NotIn],
    ast.NotIn: [ast.In],
    ast.Is: [ast.IsNot],
    ast.Add: [ast.Sub],
    ast.Sub: [ast.Add],
    ast.FloorDiv: [ast.Div],
    ast.Mod: [ast.FloorDiv],
    ast.And: [ast.Or],
    ast.Or: [ast.And],
}


def _changed(node, **fields):
    return type(node)(**dict(ast.iter_fields(node)) | fields)


def _slips(node):
    match node:
        case ast.Compare(ops=[op]):
            yield from (_changed(node, ops=[other()]) for other in OTHERS.get(type(op), ()))
        case ast.BinOp(op=op) | ast.BoolOp(op=op) | ast.AugAssign(op=op):
            yield from (_changed(node, op=other()) for other in OTHERS.get(type(op), ()))
        case ast.Constant(value=bool(value)):
            yield ast.Constant(not value)
        case ast.Constant(value=int(value) | float(value)):
            yield from (ast.Constant(value + step) for step in (-1, 1))
        case ast.UnaryOp(operand=inner) | ast.Call(func=ast.Attribute(inner, "split")):
            yield inner
        case ast.Call(func=ast.Name("escape" | "sorted"), args=[inner, *_]):
            yield inner
        case ast.Continue():
            yield ast.Break()
    if isinstance(node, ast.Expr | ast.AugAssign | ast.Raise | ast.Break | ast.Continue):
        yield ast.Pass()
    if isinstance(node, ast.BinOp):
        yield from (node.left, node.right)
    if isinstance(node, ast.If | ast.IfExp):
        yield from (_changed(node, test=ast.Constant(always)) for always in (True, False))


def mutants_of(code):
    tree = ast.parse(code)
    for place, node in enumerate(ast.walk(tree)):
        for slip in _slips(node):
            copy = deepcopy(tree)
            target = list(ast.walk(copy))[place]

            class Swap(ast.NodeTransformer):
                def visit(self, each, target=target, slip=slip):
                    return slip if each is target else self.generic_visit(each)

            yield ast.unparse(ast.fix_missing_locations(Swap().visit(copy)))
