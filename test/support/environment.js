import { TestEnvironment } from 'jest-environment-node';

// ONNX Runtime's addon makes typed arrays in the host realm, which fail `instanceof` in Jest's sandbox.
export default class extends TestEnvironment {
  constructor(config, context) {
    super(config, context);
    Object.assign(this.global, {
      Float32Array,
      Float64Array,
      Int8Array,
      Uint8Array,
      Int32Array,
      BigInt64Array,
    });
  }
}
