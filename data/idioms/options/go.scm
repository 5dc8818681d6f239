; Options in Go. docs/extending.md explains the captures and the settings.

[(interpreted_string_literal) (raw_string_literal)] @string
(function_declaration name: (_) @main (#eq? @main "main"))

(const_spec name: (identifier) @constant value: (expression_list . (interpreted_string_literal) @value .))

; flag and pflag: String("out", "-", "Help"), StringP("out", "o", "-", "Help")
; example: var n = flag.Int("wicks", 3, "x") => --wicks=3
(call_expression
  function: (selector_expression operand: (_) @_set field: (_) @_function)
  arguments: (argument_list . (_) @name . (_) @default . (_) .)
  (#match? @_function "^(Bool|String|U?[Ii]nt|Float|Duration|IP|Bytes)\\d*(Slice|Array|ToString|Hex)?$")
  (#not-match? @_set "^(slog|zap|attribute|c|ctx)$")
  (#set! prefix "--"))

; example: const w = "wicks"\nfunc f() { fs.IntP(w, "w", 3, "x") } => --wicks=3
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list . (_) @name . (_) . (_) @default . (_) .)
  (#match? @_function "^(Bool|String|U?[Ii]nt|Float|Duration|IP|Bytes)\\w*P$")
  (#not-match? @_function "Var")
  (#set! prefix "--"))

; The same into a variable: StringVar(&out, "out", "-", "Help"), and helpers that take the set first
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list . (_) @bound . (_) @name . (_) @default . (_) .)
  (#match? @_function "^[A-Z]\\w+Var$")
  (#set! prefix "--"))

; example: func f() { c.Flags().BoolVarP(&o.Dim, "dim", "d", true, "x") } => --dim=true
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list . (_) @bound . (_) @name . (_) . (_) @default . (_) .)
  (#match? @_function "^[A-Z]\\w+VarP$")
  (#set! prefix "--"))

; Those with no default: Var(&level, "level", "Help"), CountP("verbose", "v", "Help")
; example: func f() { fs.Var(&level, "level", "x") } => --level
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list . (_) @bound . (_) @name . (_))
  (#match? @_function "^(Count)?Var(P|PF)?$")
  (#set! prefix "--"))

(call_expression
  function: (selector_expression operand: (_) @_set field: (_) @_function)
  arguments: (argument_list . (_) @name . (_))
  (#match? @_function "^(CountP?|Func|BoolFunc)$")
  (#match? @_set "(?i)flag|^fs?$")
  (#set! prefix "--"))

; kingpin
; example: var f = a.Flag("lamp.file", "x").Default("l.yml").String() => --lamp.file="l.yml"
(call_expression
  function: (selector_expression field: (_) @_function)
  arguments: (argument_list . (_) @name . (_) .) @site
  (#eq? @_function "Flag")
  (#set! prefix "--"))

; urfave/cli: &cli.StringFlag{Name: "out", Value: "-"}
; example: var f = &cli.IntFlag{Name: "wicks, w", Value: 3} => --wicks=3
; example: var f = &cli.BoolFlag{Name: "dim", Aliases: []string{"d", "faint"}} => --dim --faint
(composite_literal
  type: (_) @_type
  body: (literal_value (keyed_element . (literal_element) @_key . (literal_element (_) @name))) @site
  (#match? @_type "Flag$")
  (#eq? @_key "Name")
  (#set! default "Value")
  (#set! prefix "--"))

; Struct tags: go-flags, go-arg and their like
; example: type O struct { W int `short:"w" long:"wicks" default:"3"` } => --wicks="3"
; example: type O struct { MaxGlow int `help:"x"`\n Path string `arg:"" help:""` } => --max-glow
; example: type O struct { W int `arg:"-w,--wicks" help:"x"` } => --wicks
; example: type Config struct { Oil int `yaml:"oil_level,omitempty"` } => oil_level
(field_declaration name: (_) @bound tag: (_) @name @site
  (#set! pattern "\\b(?:long|flag):\"([\\w.-]{2,})|\\barg:\"(?:[^\"]*,)?--([\\w.-]+)")
  (#set! prefix "--"))

; kong
(field_declaration name: (_) @bound tag: (_) @name @site
  (#match? @name "\\bhelp[:=]")
  (#not-match? @name "\\b(arg|cmd|embed)\\b[:,\"`]")
  (#set! pattern "\\bname[:=][\"']([\\w.-]+)")
  (#set! prefix "--"))

(field_declaration name: (_) @field tag: (_) @site
  (#match? @site "\\bhelp:\"|kong:\".*help=")
  (#not-match? @site "\\b(arg|cmd|embed|name|long|flag|option)[:=]|kong:\"(arg|cmd)")
  (#set! prefix "--")
  (#set! case "kebab"))

(field_declaration name: (_) @bound tag: (_) @name @site
  (#set! pattern "\\benv(?:config)?:\"([A-Z][A-Z0-9]*_[A-Z0-9_]+)"))

; The keys of a configuration file
(type_spec
  name: (_) @_type
  type: (struct_type (field_declaration_list (field_declaration name: (_) @bound tag: (_) @name @site)))
  (#match? @_type "(Config|Configuration|Settings|Options|Conf|Cfg)$")
  (#set! pattern "\\b(?:yaml|toml|mapstructure|koanf|hcl|ini|config):\"(\\w[\\w.-]+)"))
