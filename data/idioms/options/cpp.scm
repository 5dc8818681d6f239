; What C++ adds to c.scm.

(raw_string_literal) @string

; Boost.Program_options and cxxopts: add_options()("help,h", "Help")("j,jobs", ...)
; example: void f() { d.add_options()("dim,d", "Dim it")\n("wicks", po::value<int>()->default_value(3), "How many"); } => --dim --wicks=3
; example: void f() { o.add_options("Lamp")("d,dim", "Dim it"); } => --dim
(call_expression
  function: (call_expression) @_chain
  arguments: (argument_list . (string_literal) @name (_)) @site
  (#match? @_chain "^[^\"]*(\"[^\"]*\"[^\"]*)?add_options\\s*\\(")
  (#set! prefix "--"))

; LLVM: cl::opt<bool> Quiet("quiet", cl::desc("Help"))
; example: static cl::opt<int> W("wicks", cl::desc("How many"), cl::init(3)); => --wicks=3
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list . (string_literal) @name) @site)
  (#match? @_type "\\bcl::(opt|list|bits|alias)\\b")
  (#set! prefix "--"))

; TCLAP: ValueArg<int> jobs("j", "jobs", "Help", ...)
; example: void f() { TCLAP::SwitchArg d("d", "dim", "Dim it", false); } => --dim
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list . (string_literal) . (string_literal) @name))
  (#match? @_type "\\b(Value|Switch|Multi|MultiSwitch)Arg\\b")
  (#set! prefix "--"))

; Qt: QCommandLineOption jobs({"j", "jobs"}, "Help")
; example: void f() { QCommandLineOption d({"d", "dim"}, "Dim it"); } => --dim
; example: void f() { QCommandLineOption d(QStringList() << "d" << "dim", tr("Dim")); } => --dim
([(declaration type: (_) @_type declarator: (init_declarator value: (_ . (_) @name)))
  (call_expression function: (identifier) @_type arguments: (argument_list . (_) @name))]
  (#eq? @_type "QCommandLineOption")
  (#set! pattern "\"([\\w-]{2,})\"")
  (#set! prefix "--"))

; args::Flag quiet(parser, "quiet", "Help", {'q', "quiet"})
; example: void f() { args::Flag d(p, "dim", "Dim it", {'d', "dim-it"}); } => --dim-it
(declaration
  type: (_) @_type
  declarator: (init_declarator value: (argument_list (initializer_list (string_literal) @name)))
  (#match? @_type "^args::\\w*Flag")
  (#set! prefix "--"))

; Lyra and Clara: Opt(quiet)["-q"]["--quiet"]
; example: auto cli = Opt(dim)["-d"]["--dim"]("Dim it"); => --dim
(subscript_expression argument: (_) @_option indices: (_ (string_literal) @name)
  (#match? @_option "^(\\w+::)*[Oo]pt\\("))

; These need no query of their own: the words of words.toml are enough to recognise them.
; example: void f() { app.add_option("-w,--wicks", n, "Count")->default_val(3); } => --wicks=3
; example: void f() { app.add_flag("--dim", dim); } => --dim
; example: void f() { p.add_argument("--wicks").default_value(3).help("x"); } => --wicks=3
