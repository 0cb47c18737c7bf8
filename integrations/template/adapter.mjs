// A template adapter: route, approve, execute, record. Copy it into your harness; it has no dependencies.

const DEFAULT_TIMEOUT_S = 10;

/**
 * @typedef {{ id: string, name: string, description: string }} Capability
 * @typedef {object} Harness
 * @property {string} name Recorded in each receipt.
 * @property {(request: { name: string, arguments: object }) => Promise<object>} callTool An MCP client of `jev mcp`.
 * @property {(capability: Capability, decision: object) => Promise<boolean>} approve Your own permission check.
 * @property {(capability: Capability) => Promise<unknown>} execute
 * @property {(reason: string) => Promise<unknown>} native What the harness does without Jev, under its usual permissions.
 * @property {number} [timeoutMs] The longest wait for each call to Jev.
 */

/**
 * Runs one step. No fault of Jev's rejects; a fault of the harness's own callbacks does.
 * @param {Harness} harness
 * @param {{ intent: string, capabilities: Capability[] }} request The input of `jev_route`.
 * @returns {Promise<{ status: "completed" | "native_fallback", result: unknown, reason?: string, receipt?: object }>}
 */
export async function runStep(harness, request) {
  const decision = await ask(harness, "jev_route", request);
  const record = (outcome) =>
    decision && ask(harness, "jev_record_execution", { correlation_id: decision.correlation_id, ...outcome });
  const handBack = async (reason) => {
    const receipt = await record({ status: "not_started", error: reason });
    return { status: "native_fallback", reason, receipt, result: await harness.native(reason) };
  };

  if (!decision) return handBack("adapter_error");
  // A `low_confidence` fallback still names its best guess in `selected`, so the status decides.
  if (decision.status !== "selected" && decision.status !== "needs_confirmation")
    return handBack(decision.fallback?.type ?? "no_decision");
  const capability = request.capabilities.find(({ id }) => id === decision.selected);
  if (!capability) return handBack("invalid_selection");
  // A recommendation grants nothing, so even a low-risk choice is put to the harness.
  if ((await harness.approve(capability, decision)) !== true) return handBack("approval_denied");

  const startedAt = Date.now();
  const finish = (outcome) => record({ capability_id: capability.id, duration_ms: Date.now() - startedAt, ...outcome });
  let result;
  try {
    result = await harness.execute(capability);
  } catch (error) {
    // No fallback here: the capability may have done half of its work.
    await finish({ status: "failed", error: String(error) });
    throw error;
  }
  return { status: "completed", result, receipt: await finish({ status: "completed", result }) };
}

/** The tool's result, or undefined when Jev is absent, slow or refuses the input. */
async function ask(harness, name, input) {
  const waitMs = harness.timeoutMs ?? 1000 * (Number(process.env.JEV_LAYER_TIMEOUT_S) || DEFAULT_TIMEOUT_S);
  let timer;
  try {
    const answer = await Promise.race([
      harness.callTool({ name, arguments: { harness: harness.name, ...input } }),
      new Promise((resolve) => {
        timer = setTimeout(resolve, waitMs);
      }),
    ]);
    return answer?.isError ? undefined : answer?.structuredContent;
  } catch {
    return undefined;
  } finally {
    clearTimeout(timer);
  }
}
