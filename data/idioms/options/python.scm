; Options in Python. docs/extending.md explains the captures and the settings.

(string) @string
(comparison_operator (string (string_content) @main) (#eq? @main "__main__"))

(assignment left: (identifier) @constant right: (string) @value)

; A class for each option: `cli = ["-b", "--bind"]`
; example: class Dim(Setting):\n  cli = ["-d", "--dim"]\n  default = 2 => --dim=2
(class_definition
  body: (block (expression_statement (assignment
    left: (identifier) @_attribute
    right: [(string) @name (list (string) @name) (tuple (string) @name)]))) @site
  (#match? @_attribute "^_?(cli|cli_\\w+|flags?|options?|option_strings|long(_\\w+)?|switch|names?)$")
  (#match? @name "^.--"))

; pytest's ini keys
; example: parser.addini("oil_policy", help="What to burn", default="all") => oil_policy="all"
(call
  function: (attribute attribute: (identifier) @_function)
  arguments: (argument_list . [(string) @name (identifier) @name (keyword_argument name: (_) @_key value: (string) @name)]) @site
  (#eq? @_function "addini")
  (#not-eq? @_key "help"))

; getopt.getopt(argv, "hv", ["help", "output="])
; example: getopt.getopt(argv, "d", ["dim", "wicks="]) => --dim --wicks
(call
  function: (_) @_function
  arguments: (argument_list (list (string) @name))
  (#match? @_function "getopt$")
  (#set! prefix "--"))

; Abseil and Tornado
; example: define("port", default=80, help="x") => --port=80
(call
  function: (_) @_function
  arguments: (argument_list . (string) @name (keyword_argument name: (_) @_key)) @site
  (#match? @_function "^(\\w+\\.)*(define|DEFINE_\\w+)$")
  (#eq? @_key "help")
  (#set! prefix "--"))

; Typer: a parameter that gives no name of its own
; example: def f(max_glow: int = typer.Option(3, help="x"), a: int = 1): ... => --max-glow=3
; example: def f(dim: Annotated[bool, typer.Option()] = False): ... => --dim=False
([(typed_default_parameter name: (identifier) @field)
  (default_parameter name: (identifier) @field)
  (typed_parameter (identifier) @field)] @site
  (#match? @site "\\b(typer\\.)?Option\\(")
  (#not-match? @site "[\"']--\\w")
  (#set! prefix "--")
  (#set! case "kebab"))

; Typer: a command's parameter that has a plain default
; example: @app.command()\ndef f(path: str, max_glow: int = 3): ... => --max-glow=3
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition
    parameters: (parameters (typed_default_parameter name: (identifier) @field) @site))
  (#match? @_decorator "^@\\w*app\\.(command|callback)\\(")
  (#not-match? @site "Option\\(|Argument|Context")
  (#set! prefix "--")
  (#set! case "kebab"))

; pydantic's settings, and a data class that is named for configuration
; example: class S(BaseSettings):\n  oil_level: int = 2\n  _seen: int = 0 => oil_level=2
(class_definition
  superclasses: (argument_list (_) @_base)
  body: (block (expression_statement (assignment left: (identifier) @field type: (_) @_type right: (_)? @default)))
  (#match? @_base "BaseSettings$")
  (#not-match? @_type "ClassVar")
  (#not-match? @field "^_|^model_config$"))

; example: @dataclass\nclass LampConfig:\n  oil_level: int = 2 => oil_level=2
(decorated_definition
  (decorator) @_decorator
  definition: (class_definition
    name: (_) @_class
    body: (block (expression_statement (assignment left: (identifier) @field type: (_) @_type right: (_) @default))))
  (#match? @_decorator "dataclass")
  (#match? @_class "^[A-Z]\\w*(Config|Settings)$|^(Config|Configuration|Settings)$")
  (#not-match? @_type "ClassVar")
  (#not-match? @field "^_"))

; These need no query of their own: the words of words.toml are enough to recognise them.
; example: p.add_argument("-w", "--wicks", type=int, default=-1) => --wicks=-1
; example: p.add_argument("--dim")\np.add_argument("path", help="The file") => --dim
; example: p.add_argument("--dim", action=BooleanOptionalAction) => --dim --no-dim
; example: @click.option("--dim/--no-dim")\ndef f(): ... => --dim --no-dim
; example: click.Option(["-d", "--dim"], is_flag=True) => --dim
; example: def f(dim: bool = typer.Option(False, "--faint", "-f")): ... => --faint
