"""A small lecture that has one of everything."""

JUPYTER_BOOK = ["-c", "from jupyter_book.cli.main import main; main()"]
CELL = "\n```{{code-cell}} ipython3\n{}\n```\n".format
LECTURE = """\
---
file_format: mystnb
kernelspec:
  name: python3
---

# Week 4

## Count

```{code-cell} ipython3
from ai4mat import SIDES

print("sides:", SIDES)
```

A square has 4 sides. See [the start](index.md).

```{code-cell} ipython3
:tags: [check]
assert SIDES == 4, "has 4 sides"
```

### Exercise 1: Double it

```{code-cell} ipython3
:tags: [starter]
double = None
```

```{solution-start}
```

```{code-cell} ipython3
double = 2 * SIDES
```

```{solution-end}
```
"""
_TASK = """
## Task {number}: The {name}

Write `{name}(side)`.

```{{code-cell}} ipython3
:tags: [starter]
def {name}(side):
    raise NotImplementedError
```

```{{solution-start}}
```

```{{code-cell}} ipython3
def {name}(side):
    return side**{power}
```

```{{solution-end}}
```

```{{code-cell}} ipython3
:tags: [test]
:points: 3
:hint: Mind the power.
assert {name}(7.25) == 7.25**{power}
```

```{{code-cell}} ipython3
:tags: [alternative]
def {name}(side, power=POWERS["{name}"]):
    return pow(side, power)
```

```{{code-cell}} ipython3
:tags: [mistake]
def {name}(side):
    return {power} * side
```
"""
ASSIGNMENT = (
    "---\nfile_format: mystnb\nseconds: 5\ngigabytes: 1\n---\n\n# A Cube\n"
    + CELL('POWERS = {"area": 2, "volume": 3}')
    + _TASK.format(number=1, name="area", power=2)
    + _TASK.format(number=2, name="volume", power=3).replace(
        "def volume(side):\n    return side**3",
        'exponent = POWERS["volume"]\n\n\ndef volume(side):\n    return side**exponent',
    )
    + "\n## Written question: Why?\n\n**Rubric**\n\n- It names the exponent.\n"
)
