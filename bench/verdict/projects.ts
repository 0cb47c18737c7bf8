// One small shopping cart in each language. Its tests pass until `broken` makes the tax round down.
import { join } from "node:path";
import { CHECKOUT } from "../../test/support/host.ts";

export interface Project {
  readonly name: string;
  readonly files: Readonly<Record<string, string | object>>;
  /** Passes where the toolchain is installed. */
  readonly check: string;
  readonly bug: string;
  /** Shell commands, run before the first commit. */
  readonly setup?: readonly string[];
  /** A shell command, run after it. */
  readonly history?: string;
}

export const prepared = (project: Project, command: string): Project => ({
  ...project,
  setup: [...(project.setup ?? []), command],
});
export const broken = (project: Project): Project => prepared(project, project.bug);

export const IGNORED = "node_modules\ntarget\n__pycache__\n.pytest_cache\nCargo.lock\n";
const modules = join(CHECKOUT, "node_modules");
const LINK_TOOLS = `mkdir -p node_modules/.bin && ln -s '${modules}/vitest' node_modules/ && ln -s '${modules}'/.bin/{vitest,tsc,biome} node_modules/.bin/`;

const JS_CART = `export function total(items) {
  return items.reduce((sum, item) => sum + item, 0);
}

export function tax(cents) {
  return Math.round(cents / 10);
}
`;
export const NODE_IMPORTS = `import assert from "node:assert/strict";
import { test } from "node:test";
import { tax, total } from "../src/cart.js";
`;
const NODE_FILES = {
  "src/cart.js": JS_CART,
  "test/total.test.js": `${NODE_IMPORTS}
test("adds items", () => {
  assert.equal(total([1, 2]), 3);
});
`,
  "test/tax.test.js": `${NODE_IMPORTS}
test("takes a tenth", () => {
  assert.equal(tax(100), 10);
});

test("rounds half up", () => {
  assert.equal(tax(total([104])), 10);
  assert.equal(tax(105), 11);
});
`,
};

export const node: Project = {
  name: "node --test",
  check: "npm test",
  bug: "sed -i s/Math.round/Math.floor/ src/cart.js",
  setup: [LINK_TOOLS],
  files: {
    ...NODE_FILES,
    "package.json": { type: "module", scripts: { test: "node --test", lint: "biome lint src" } },
    "README.md": "# Cart\n",
  },
};

export const workspace: Project = {
  name: "npm workspaces",
  check: "npm test --workspaces",
  bug: "sed -i s/Math.round/Math.floor/ packages/api/src/cart.js",
  files: {
    "package.json": { private: true, workspaces: ["packages/*"] },
    ...Object.fromEntries(
      Object.entries({ api: "@shop/server", web: "@shop/site" }).flatMap(([folder, name]) =>
        Object.entries({
          ...NODE_FILES,
          "package.json": { name, type: "module", scripts: { test: "node --test" } },
        }).map(([path, content]) => [`packages/${folder}/${path}`, content]),
      ),
    ),
  },
};

export const vitest: Project = {
  name: "vitest and tsc",
  check: "npm test && npm run typecheck",
  bug: "sed -i s/Math.round/Math.floor/ src/cart.ts",
  setup: [LINK_TOOLS],
  files: {
    "package.json": { type: "module", scripts: { test: "vitest run", typecheck: "tsc --noEmit" } },
    "tsconfig.json": { compilerOptions: { strict: true, types: [], lib: ["es2022"] }, include: ["src"] },
    "vitest.config.js": "export default {\n  test: {\n    environment: 'node',\n  },\n};\n",
    "src/cart.ts": JS_CART.replace("(items)", "(items: number[]): number").replace(
      "(cents)",
      "(cents: number): number",
    ),
    "test/total.test.ts": `import { expect, it } from "vitest";
import { total } from "../src/cart";

it("adds items", () => {
  expect(total([1, 2])).toBe(3);
});
`,
    "test/tax.test.ts": `import { describe, expect, it } from "vitest";
import { tax } from "../src/cart";

describe("tax", () => {
  it("takes a tenth", () => {
    expect(tax(100)).toBe(10);
  });

  it("rounds half up", () => {
    expect(tax(105)).toBe(11);
  });
});
`,
  },
};

const PYTHON_CART = "def total(items):\n    return sum(items)\n\n\ndef tax(cents):\n    return (cents + 5) // 10\n";

export const pytest: Project = {
  name: "pytest",
  check: "pytest",
  bug: "sed -i 's/(cents + 5)/cents/' cart.py",
  files: {
    "cart.py": PYTHON_CART,
    "pytest.ini": "[pytest]\npythonpath = .\n",
    "tests/test_cart.py": `import pytest

from cart import tax, total


def test_total():
    assert total([1, 2]) == 3


@pytest.mark.parametrize("cents, expected", [
    (100, 10),
    (200, 20),
])
def test_tenth(cents, expected):
    assert tax(cents) == expected


def test_rounds_half_up():
    assert tax(105) == 11
`,
  },
};

export const unittest: Project = {
  ...pytest,
  name: "unittest",
  check: "python3 -m unittest",
  files: {
    "cart.py": PYTHON_CART,
    "test_cart.py": `import unittest

from cart import tax, total


class CartTest(unittest.TestCase):
    def test_total(self):
        self.assertEqual(total([1, 2]), 3)

    def test_rounds_half_up(self):
        self.assertEqual(tax(105), 11)
`,
  },
};

export const go: Project = {
  name: "go test",
  check: "go test ./...",
  bug: "sed -i 's/(cents + 5)/cents/' cart.go",
  files: {
    "go.mod": "module example.test/cart\n\ngo 1.20\n",
    "cart.go": "package cart\n\nfunc Tax(cents int) int {\n\treturn (cents + 5) / 10\n}\n",
    "cart_test.go": `package cart

import "testing"

func TestTenth(t *testing.T) {
	if got := Tax(100); got != 10 {
		t.Errorf("got %d", got)
	}
}

func TestRounding(t *testing.T) {
	for _, c := range []struct{ cents, want int }{
		{104, 10},
		{105, 11},
	} {
		if got := Tax(c.cents); got != c.want {
			t.Fatalf("Tax(%d) = %d, want %d", c.cents, got, c.want)
		}
	}
}
`,
  },
};

export const cargo: Project = {
  name: "cargo test",
  check: "cargo test",
  bug: "sed -i 's/(cents + 5)/cents/' src/lib.rs",
  files: {
    "Cargo.toml": '[package]\nname = "cart"\nversion = "0.1.0"\nedition = "2021"\n',
    "src/lib.rs": `pub fn tax(cents: u32) -> u32 {
    (cents + 5) / 10
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn takes_a_tenth() {
        assert_eq!(tax(100), 10);
    }

    #[test]
    fn rounds_half_up() {
        assert_eq!(tax(105), 11);
    }
}
`,
  },
};

export const maven: Project = {
  name: "Maven",
  check: "mvn -B test",
  bug: "sed -i 's/(cents + 5)/cents/' src/main/java/Cart.java",
  files: {
    "pom.xml": `<project>
  <modelVersion>4.0.0</modelVersion>
  <groupId>test.example</groupId><artifactId>cart</artifactId><version>1</version>
  <properties>
    <maven.compiler.source>8</maven.compiler.source><maven.compiler.target>8</maven.compiler.target>
  </properties>
  <dependencies>
    <dependency><groupId>junit</groupId><artifactId>junit</artifactId><version>4.13.2</version></dependency>
  </dependencies>
  <build><plugins>
    <plugin><artifactId>maven-surefire-plugin</artifactId><version>3.2.5</version></plugin>
  </plugins></build>
</project>
`,
    "src/main/java/Cart.java":
      "class Cart {\n    static int tax(int cents) {\n        return (cents + 5) / 10;\n    }\n}\n",
    "src/test/java/CartTest.java": `import static org.junit.Assert.*;

import org.junit.*;

public class CartTest {
    @Test
    public void takesATenth() {
        assertEquals(10, Cart.tax(100));
    }

    @Test
    public void roundsHalfUp() {
        assertEquals(11, Cart.tax(105));
    }
}
`,
  },
};

export const minitest: Project = {
  name: "minitest",
  check: "rake test",
  bug: "sed -i 's/(cents + 5)/cents/' lib/cart.rb",
  files: {
    Rakefile: 'require "rake/testtask"\nRake::TestTask.new { |t| t.pattern = "test/*_test.rb" }\n',
    "lib/cart.rb": "module Cart\n  def self.tax(cents)\n    (cents + 5) / 10\n  end\nend\n",
    "test/cart_test.rb": `require "minitest/autorun"
require "cart"

class CartTest < Minitest::Test
  def test_tenth
    assert_equal 10, Cart.tax(100)
  end

  def test_rounds_half_up
    assert_equal 11, Cart.tax(105)
  end
end
`,
  },
};

export const PROJECTS = [node, workspace, vitest, pytest, unittest, go, cargo, maven, minitest];

/** With a pre-commit hook that runs the tests. */
export const hooked = (project: Project): Project => ({
  ...project,
  history: `printf '#!/bin/sh\\n${project.check}\\n' > .git/hooks/pre-commit && chmod +x .git/hooks/pre-commit`,
});

/** With an `origin` that is one commit ahead. */
export const behind = (project: Project): Project => ({
  ...project,
  history: `git init -q --bare ../origin.git && git remote add origin ../origin.git &&
    echo 'export const currency = "KRW";' > src/currency.js && git add -A && git commit -qm Currency &&
    git push -qu origin main && git reset -q --hard HEAD~`,
});
