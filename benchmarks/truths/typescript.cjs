// Prints what the TypeScript compiler resolves, as JSON. typescript.py describes the arguments.
const fs = require("fs");
const path = require("path");
const [library, root, config] = process.argv.slice(2);
const ts = require(library);

const files = JSON.parse(fs.readFileSync(0, "utf8")).map((file) => path.join(root, file));
const written = config ? ts.readConfigFile(config, ts.sys.readFile).config : {};
const folder = config ? path.dirname(config) : root;
const options = {
  ...ts.parseJsonConfigFileContent(written, ts.sys, folder).options,
  allowJs: true,
  jsx: ts.JsxEmit.Preserve,
  module: ts.ModuleKind.Preserve,
  moduleResolution: ts.ModuleResolutionKind.Bundler,
  target: ts.ScriptTarget.ESNext,
};
const program = ts.createProgram(files, options);
const checker = program.getTypeChecker();
const relative = (file) => path.relative(root, file);

function specifier(node) {
  if (ts.isImportDeclaration(node) || ts.isExportDeclaration(node)) return node.moduleSpecifier;
  if (ts.isExternalModuleReference(node)) return node.expression;
  if (ts.isImportTypeNode(node)) return node.argument.literal;
  if (ts.isCallExpression(node) && ["require", "import"].includes(node.expression.getText())) {
    return node.arguments[0];
  }
}

/** The name of a function, or the one that it is bound to. A type has one only as a property. */
function nameOf(node) {
  if (ts.isConstructorDeclaration(node)) return "constructor";
  if (ts.isFunctionTypeNode(node)) {
    return node.parent && ts.isPropertySignature(node.parent) ? node.parent.name.text : undefined;
  }
  if (!ts.isArrowFunction(node) && !ts.isFunctionExpression(node)) {
    return node.name?.text ?? (ts.isFunctionDeclaration(node) ? "default" : undefined);
  }
  let outer = node.parent;
  while (ts.isParenthesizedExpression(outer) || ts.isAsExpression(outer)) outer = outer.parent;
  if (ts.isExportAssignment(outer) || outer.left?.getText() === "module.exports") {
    return node.name?.text ?? "default";
  }
  return ts.isParameter(outer) ? undefined : (outer.left ?? outer).name?.text;
}

/** The functions that the called name is declared as, or else the signature that is chosen. */
function callees(call) {
  let callee = call.tagName ?? call.tag ?? call.expression;
  if (ts.isPropertyAccessExpression(callee) && ["call", "apply"].includes(callee.name.text)) {
    callee = callee.expression;
  }
  let symbol = checker.getSymbolAtLocation(callee);
  if (symbol && symbol.flags & ts.SymbolFlags.Alias) symbol = checker.getAliasedSymbol(symbol);
  const declared = (symbol?.declarations ?? [])
    .map((node) => (ts.isFunctionLike(node) ? node : (node.initializer ?? node.type ?? node)))
    .map((node) => ts.skipOuterExpressions(node))
    .filter((node) => ts.isFunctionLike(node) && nameOf(node));
  if (declared.length) return declared;
  const chosen = checker.getResolvedSignature(call)?.declaration;
  return chosen && nameOf(chosen) ? [chosen] : [];
}

const imports = [];
const calls = [];
for (const file of files) {
  const visit = (node) => {
    const name = specifier(node)?.text;
    const found = name && ts.resolveModuleName(name, file, options, ts.sys).resolvedModule;
    if (found) imports.push([relative(file), relative(found.resolvedFileName)]);
    if (!name && ts.isCallLikeExpression(node) && !ts.isBinaryExpression(node)) {
      for (const callee of ts.isJsxOpeningFragment(node) ? [] : callees(node)) {
        calls.push([relative(file), relative(callee.getSourceFile().fileName), nameOf(callee)]);
      }
    }
    ts.forEachChild(node, visit);
  };
  const source = program.getSourceFile(file);
  if (source) visit(source);
}
console.log(JSON.stringify({ imports, calls }));
