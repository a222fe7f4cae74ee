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
