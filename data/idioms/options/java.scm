; Options in Java. docs/extending.md explains the captures and the settings.

(string_literal) @string
(method_declaration name: (_) @main (#eq? @main "main"))

(variable_declarator name: (identifier) @constant value: (string_literal) @value)

; Commons CLI and jopt-simple
; example: class A { void f() { p.accepts("wicks").withArg().defaultsTo(3); } } => --wicks=3
(method_invocation
  name: (_) @_method
  arguments: (argument_list . (_) @name) @site
  (#any-of? @_method "longOpt" "withLongOpt" "setLongOpt" "setLongName" "accepts")
  (#set! prefix "--"))

; example: class A { void f() { p.acceptsAll(asList("d", "dim"), "x"); } } => --dim
(method_invocation
  name: (_) @_method
  arguments: (argument_list . (method_invocation arguments: (argument_list (_) @name))) @site
  (#eq? @_method "acceptsAll")
  (#set! prefix "--"))

; addOption("f", "file", true, "Help"), where the short name may be null or a word
; example: class A { void f() { o.addOption(null, "dim", false, "x"); } } => --dim
([(method_invocation name: (_) @_callee arguments: (argument_list . (_) . (_) @name . [(true) (false)] . (_) .))
  (object_creation_expression type: (_) @_callee arguments: (argument_list . (_) . (_) @name . [(true) (false)] . (_) .))]
  (#any-of? @_callee "addOption" "addRequiredOption" "Option")
  (#set! prefix "--"))

; An annotation that names an option without its dashes, as those of Bazel and Gradle do
; example: class A { @Option(name = "-d", aliases = "--dim", usage = "x") int d; } => --dim
(annotation
  name: (_) @_annotation
  arguments: (annotation_argument_list (element_value_pair key: (_) @_key value: (_) @name)) @site
  (#match? @_annotation "Option$")
  (#any-of? @_key "name" "option" "longName" "longOpt")
  (#set! prefix "--"))

; These need no query of their own: the words of words.toml are enough to recognise them.
; example: class A { @Option(names = {"-w", "--wicks"}, defaultValue = "3") int w; } => --wicks="3"
; example: class A { @Parameter(names = "-dim", description = "x") boolean d = true; } => -dim=true
; example: class A { void f() { p.addArgument("--wicks").setDefault(3); } } => --wicks=3
