// Prints what some files export, and the methods of those types, one JSON row each.
const ts = require("typescript");

const entries = process.argv.slice(2);
const options = { strict: true, target: "esnext", module: "esnext", moduleResolution: "bundler" };
const program = ts.createProgram(entries, ts.convertCompilerOptionsFromJson(options, ".").options);
const checker = program.getTypeChecker();
const printer = ts.createPrinter({ removeComments: true });
const row = (...fields) => console.log(JSON.stringify(fields));
const written = (node) =>
  node ? printer.printNode(ts.EmitHint.Unspecified, node, node.getSourceFile()) : "";

function signatures(type, kind = ts.SignatureKind.Call) {
  const found = checker.getSignaturesOfType(checker.getNonNullableType(type), kind);
  const texts = found.flatMap(({ declaration }) => {
    if (!declaration) return [];
    const parameters = declaration.parameters.map(
      (each) => written(each.type) + (checker.isOptionalParameter(each) ? "?" : ""),
    );
    return [`${parameters}: ${written(declaration.type)}`.replace(/\s/g, "").replace(/"/g, "'")];
  });
  return texts.length ? texts.sort().join("\n") : null;
}

function listMembers(name, symbol, type) {
  for (const member of checker.getPropertiesOfType(type)) {
    const node = member.declarations?.[0];
    const isPrivate = node && ts.getCombinedModifierFlags(node) & ts.ModifierFlags.Private;
    if (!node || isPrivate || /^[_#]/.test(member.name)) continue;
    const signature = signatures(checker.getTypeOfSymbol(member));
    const isMethod = signature !== null || Boolean(member.flags & ts.SymbolFlags.Accessor);
    row(`${name}.${member.name}`, name, signature, isMethod && node.parent.symbol === symbol);
  }
}

function listExports(scope, module) {
  for (const exported of checker.getExportsOfModule(module)) {
    const isAlias = exported.flags & ts.SymbolFlags.Alias;
    const symbol = isAlias ? checker.getAliasedSymbol(exported) : exported;
    const name = `${scope}.${exported.name}`;
    const value = checker.getTypeOfSymbol(symbol);
    if (symbol.flags & ts.SymbolFlags.Module) listExports(name, symbol);
    else row(name, "", signatures(value), true);
    if (symbol.flags & (ts.SymbolFlags.Class | ts.SymbolFlags.Interface)) {
      listMembers(name, symbol, checker.getDeclaredTypeOfSymbol(symbol));
    }
    if (symbol.flags & ts.SymbolFlags.Class) {
      listMembers(name, symbol, value);
      const constructor = signatures(value, ts.SignatureKind.Construct);
      if (constructor) row(`${name}.constructor`, name, constructor, true);
    }
  }
}

for (const entry of entries) {
  const file = program.getSourceFile(entry);
  if (file) listExports(entry, checker.getSymbolAtLocation(file));
}
