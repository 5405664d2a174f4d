import { env, InferenceSession } from 'onnxruntime-node';
import type { Device, Runtime } from '../contracts.js';
import { InputError, messageOf } from '../errors.js';
import { GraphBuilder } from './graph.js';
import { onnx, type Onnx } from './proto.js';

export { Tensor } from 'onnxruntime-node';
export type Session = InferenceSession;
export type DeviceChoice = Device | 'auto';

// Failures reach the caller as exceptions; the runtime's own log would only repeat them.
env.logLevel = 'fatal';

/** `run` looks asynchronous but blocks its thread, so a server keeps sessions in workers. */
export function createSession(
  model: Onnx.IModelProto | Uint8Array,
  { device, threads }: Runtime,
  options: InferenceSession.SessionOptions = {},
): Promise<Session> {
  return InferenceSession.create(
    model instanceof Uint8Array ? model : onnx.ModelProto.encode(model).finish(),
    {
      executionProviders: [device],
      intraOpNumThreads: threads,
      interOpNumThreads: 1,
      // Shapes change from run to run, and a plan is kept for each shape ever seen.
      enableMemPattern: false,
      // Failures reach the caller as exceptions; the runtime's own log would only repeat them.
      logSeverityLevel: 4,
      // Idle threads must sleep: spinning takes the core that tokenising needs.
      extra: { session: { intra_op: { allow_spinning: '0' } } },
      ...options,
    },
  );
}

/** Turns `auto` into the device that loads. A demand for `cuda` never falls back. */
export async function resolveDevice(choice: DeviceChoice): Promise<Device> {
  if (choice === 'cpu') return choice;
  const probe = new GraphBuilder('probe');
  probe.output('y', probe.op('Relu', [probe.input('x', 'float32', [1])]), 'float32', [1]);
  try {
    await (await createSession(probe.toModel(), { device: 'cuda', threads: 1 })).release();
    return 'cuda';
  } catch (error) {
    if (choice === 'auto') return 'cpu';
    throw new InputError(
      `The CUDA provider did not load. docs/deployment.md says how to install it. Cause: ${messageOf(error).trim()}`,
      'device',
    );
  }
}
