; Options in Python. docs/extending.md explains the captures and the settings.

(string) @string
(comparison_operator (string (string_content) @main) (#eq? @main "__main__"))

(assignment left: (identifier) @constant right: (string) @value)

; A class for each option: `cli = ["-b", "--bind"]`
(class_definition
  body: (block (expression_statement (assignment
    left: (identifier) @_attribute
    right: [(string) @name (list (string) @name) (tuple (string) @name)]))) @site
  (#match? @_attribute "^_?(cli|cli_\\w+|flags?|options?|option_strings|long(_\\w+)?|switch|names?)$")
  (#match? @name "^.--"))

; pytest's ini keys
(call
  function: (attribute attribute: (identifier) @_function)
  arguments: (argument_list . [(string) @name (identifier) @name (keyword_argument name: (_) @_key value: (string) @name)]) @site
  (#eq? @_function "addini")
  (#not-eq? @_key "help"))

; getopt.getopt(argv, "hv", ["help", "output="])
(call
  function: (_) @_function
  arguments: (argument_list (list (string) @name))
  (#match? @_function "getopt$")
  (#set! prefix "--"))

; Abseil and Tornado
(call
  function: (_) @_function
  arguments: (argument_list . (string) @name (keyword_argument name: (_) @_key)) @site
  (#match? @_function "^(\\w+\\.)*(define|DEFINE_\\w+)$")
  (#eq? @_key "help")
  (#set! prefix "--"))

; Typer: a parameter that gives no name of its own
([(typed_default_parameter name: (identifier) @field)
  (default_parameter name: (identifier) @field)
  (typed_parameter (identifier) @field)] @site
  (#match? @site "\\b(typer\\.)?Option\\(")
  (#not-match? @site "[\"']--\\w")
  (#set! prefix "--")
  (#set! case "kebab"))

; Typer: a command's parameter that has a plain default
(decorated_definition
  (decorator) @_decorator
  definition: (function_definition
    parameters: (parameters (typed_default_parameter name: (identifier) @field) @site))
  (#match? @_decorator "^@\\w*app\\.(command|callback)\\(")
  (#not-match? @site "Option\\(|Argument|Context")
  (#set! prefix "--")
  (#set! case "kebab"))

; pydantic's settings, and a data class that is named for configuration
(class_definition
  superclasses: (argument_list (_) @_base)
  body: (block (expression_statement (assignment left: (identifier) @field type: (_) @_type right: (_)? @default)))
  (#match? @_base "BaseSettings$")
  (#not-match? @_type "ClassVar")
  (#not-match? @field "^_|^model_config$"))

(decorated_definition
  (decorator) @_decorator
  definition: (class_definition
    name: (_) @_class
    body: (block (expression_statement (assignment left: (identifier) @field type: (_) @_type right: (_) @default))))
  (#match? @_decorator "dataclass")
  (#match? @_class "^[A-Z]\\w*(Config|Settings)$|^(Config|Configuration|Settings)$")
  (#not-match? @_type "ClassVar")
  (#not-match? @field "^_"))
