; What C++ adds to c.scm.

(raw_string_literal) @string

; Boost.Program_options and cxxopts: add_options()("help,h", "Help")("j,jobs", ...)
(call_expression
  function: (call_expression) @_chain
  arguments: (argument_list . (string_literal) @name (_)) @site
  (#match? @_chain "^[^\"]*(\"[^\"]*\"[^\"]*)?add_options\\s*\\(")
  (#set! prefix "--"))

; LLVM: cl::opt<bool> Quiet("quiet", cl::desc("Help"))
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list . (string_literal) @name) @site)
  (#match? @_type "\\bcl::(opt|list|bits|alias)\\b")
  (#set! prefix "--"))

; TCLAP: ValueArg<int> jobs("j", "jobs", "Help", ...)
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list . (string_literal) . (string_literal) @name))
  (#match? @_type "\\b(Value|Switch|Multi|MultiSwitch)Arg\\b")
  (#set! prefix "--"))

; Qt: QCommandLineOption jobs({"j", "jobs"}, "Help")
([(declaration type: (_) @_type declarator: (init_declarator value: (_ . (_) @name)))
  (call_expression function: (identifier) @_type arguments: (argument_list . (_) @name))]
  (#eq? @_type "QCommandLineOption")
  (#set! pattern "\"([\\w-]{2,})\"")
  (#set! prefix "--"))

; args::Flag quiet(parser, "quiet", "Help", {'q', "quiet"})
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list (initializer_list (string_literal) @name)))
  (#match? @_type "^args::\\w*Flag")
  (#set! prefix "--"))

; Lyra and Clara: Opt(quiet)["-q"]["--quiet"]
(subscript_expression argument: (_) @_option indices: (_ (string_literal) @name)
  (#match? @_option "^(\\w+::)*[Oo]pt\\("))
