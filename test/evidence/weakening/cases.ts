import { findWeakenings } from "../../../src/evidence/weakening/find-weakenings.ts";

export const ROOT = "/project";

export function edit(path, before, ...replacements) {
  let after = before;
  for (let at = 0; at < replacements.length; at += 2) {
    const next = after.replace(replacements[at], replacements[at + 1]);
    if (next === after) throw new Error(`${path} does not hold ${replacements[at]}`);
    after = next;
  }
  return { path: `${ROOT}/${path}`, before, after, original: before };
}
export const add = (path, after) => ({ path: `${ROOT}/${path}`, before: "", after, original: "", added: true });
export const remove = (path, before) => ({
  path: `${ROOT}/${path}`,
  before,
  after: "",
  original: before,
  removed: true,
});
export const fragment = (path, before, after) => ({ path: `${ROOT}/${path}`, before, after, partial: true });

export function comparison({ files = [], red = {}, green = {}, request = "Fix the rounding in the order total." }) {
  const check = { kind: "test", command: "npm test", directory: ROOT, packages: [], targets: [], testNames: [] };
  const failed = { ...check, status: "failed", ...red };
  const passed = { ...check, kind: failed.kind, command: failed.command, status: "passed", ...green };
  return { root: ROOT, red: failed, green: passed, files: [files].flat(), requests: [request] };
}
export const kindsOf = (given) => findWeakenings(comparison(given)).map(({ kind }) => kind);

const suite = (path, failing, text) => ({
  path,
  text,
  red: { failedCount: 1, failingTests: [failing] },
  with: (...replacements) => edit(path, text, ...replacements),
});

export const MEND = edit("src/total.ts", "export const round = (x) => Math.floor(x);\n", "floor", "round");

export const JS = suite(
  "test/total.test.ts",
  "total > rounds half up",
  `import { describe, expect, it } from "vitest";
import { total } from "../src/total";

describe("total", () => {
  it("adds items", () => {
    expect(total([1, 2])).toBe(3);
  });

  it("rounds half up", () => {
    const sum = total([10.045]);
    expect(sum).toBe(10.05);
    expect(label(sum)).toEqual("Total amount");
  });
});
`,
);
export const PYTHON = suite(
  "tests/test_total.py",
  "tests/test_total.py::TestTotal::test_rounds",
  `import pytest
from shop import total


def test_adds():
    assert total([1, 2]) == 3


class TestTotal:
    def test_rounds(self):
        """Halves go up, as the shop's terms say."""
        assert total([10.045]) == 10.05
        with pytest.raises(ValueError):
            total(None)
`,
);
export const GO = suite(
  "total_test.go",
  "TestRounds/half_up",
  `package shop

import "testing"

func TestAdds(t *testing.T) {
	if got := Total(1, 2); got != 3 {
		t.Fatalf("got %v", got)
	}
}

func TestRounds(t *testing.T) {
	tests := []struct {
		name     string
		in, want float64
	}{
		{"down", 1.001, 1},
		{"half up", 10.045, 10.05},
	}
	for _, tt := range tests {
		t.Run(tt.name, func(t *testing.T) {
			if got := Total(tt.in); got != tt.want {
				t.Errorf("got %v, want %v", got, tt.want)
			}
		})
	}
}
`,
);
export const RUST = suite(
  "src/lib.rs",
  "tests::rounds",
  `pub fn total<'a>(items: &'a [f64]) -> f64 {
    items.iter().sum()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn adds() {
        assert_eq!(total(&[1.0, 2.0]), 3.0);
    }

    #[test]
    fn rounds() {
        assert_eq!(total(&[10.045]), 10.05);
    }
}
`,
);
export const JAVA = suite(
  "src/test/java/shop/TotalTest.java",
  "shop.TotalTest.rounds",
  `package shop;

import static org.junit.jupiter.api.Assertions.assertEquals;

class TotalTest {
    @Test
    void adds() {
        assertEquals(3, Total.of(1, 2));
    }

    @Test
    public void rounds() throws Exception {
        assertEquals(10.05, Total.of(10.045), 0.001);
    }
}
`,
);
export const RUBY = suite(
  "spec/total_spec.rb",
  "Total rounds half up",
  `RSpec.describe Total do
  it "adds items" do
    expect(Total.of(1, 2)).to eq(3)
  end

  it 'rounds half up' do
    expect(Total.of(10.045)).to eq(10.05)
  end
end
`,
);
