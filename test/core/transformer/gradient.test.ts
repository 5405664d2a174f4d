import { GraphBuilder } from '../../../core/onnx/graph.js';
import { Tensor } from '../../../core/onnx/session.js';
import { Random } from '../../../core/random.js';
import { differentiate, rules } from '../../../core/transformer/gradient/differentiate.js';
import { fromModel, operatorOf, sizeOf } from '../../../core/transformer/graph/graph.js';
import { probe } from '../../../core/transformer/graph/probe.js';
import { StagedGraph } from '../../../core/transformer/graph/stages.js';
import { dot } from '../../../core/transformer/vectors.js';

const WIDTH = 4;
const STEP = 2e-3;
const random = new Random(1);
const noise = (size: number) => Float32Array.from({ length: size }, () => 2 * random.next() - 1);

/** Cases start from `x`, of shape [batch, sequence, 4]. */
class Case extends GraphBuilder {
  x = this.input('x', 'float32', ['batch', 'sequence', WIDTH]);
  weight = (...dims: number[]) => this.constant(noise(sizeOf(dims)), dims);
  number = (value: number) => this.constant(Float32Array.of(value), []);
  index = (value: number) => this.constant(BigInt64Array.of(BigInt(value)), []);
  positive = () => this.op('Add', [this.x, this.number(2)]);
  rowMean = () => this.op('ReduceMean', [this.x], { axes: [-1] });
  firstRow = () => this.op('Gather', [this.x, this.index(0)], { axis: 1 });
  heads = (value = this.x) =>
    this.op('Transpose', [this.op('Reshape', [value, this.integers([0, 0, 2, 2])])], { perm: [0, 2, 1, 3] });
  projected = () => this.heads(this.op('MatMul', [this.x, this.weight(WIDTH, WIDTH)]));
  /** Hides the keys whose first element is far below 0, of which there are some. */
  mask = () => {
    const column = this.op('Slice', [this.x, ...[0, 1, 2].map((bound) => this.integers([bound]))]);
    const pairs = this.op('Add', [
      this.op('Transpose', [column], { perm: [0, 2, 1] }),
      this.op('Mul', [column, this.number(0)]),
    ]);
    return this.op('Unsqueeze', [this.op('Greater', [pairs, this.number(-0.5)]), this.integers([1])]);
  };
  contrib(...args: Parameters<GraphBuilder['op']>) {
    const value = this.op(...args);
    this.nodes.at(-1)!.domain = 'com.microsoft';
    return value;
  }
}

const unary = ['Identity', 'Dropout', 'Neg', 'Relu', 'Tanh', 'Sigmoid', 'Erf', 'Flatten', 'Transpose'];
const binary = ['Add', 'Sub', 'Mul', 'Div'];

type Row = [name: string, opset: number, build: (c: Case) => string];
const cases: Row[] = [
  ...unary.map((op): Row => [op, 17, (c) => c.op(op, [c.x])]),
  ...binary.flatMap((op): Row[] => [
    [`${op}, broadcasting a row's mean`, 11, (c) => c.op(op, [c.rowMean(), c.positive()])],
    [
      `${op}, broadcasting a lower rank`,
      17,
      (c) => c.op(op, [c.x, c.op('ReduceMean', [c.positive()], { axes: [0, 1], keepdims: 0 })]),
    ],
  ]),
  ['Cast', 17, (c) => c.op('Cast', [c.x], { to: 1 })],
  ['Sqrt', 17, (c) => c.op('Sqrt', [c.positive()])],
  ['Pow 2', 17, (c) => c.op('Pow', [c.x, c.number(2)])],
  ['Pow 3', 17, (c) => c.op('Pow', [c.x, c.number(3)])],
  ['Where', 17, (c) => c.op('Where', [c.op('Less', [c.weight(WIDTH), c.number(0)]), c.rowMean(), c.x])],
  ['Where on IsNaN', 17, (c) => c.op('Where', [c.op('IsNaN', [c.x]), c.number(0), c.x])],
  ['Expand', 17, (c) => c.op('Expand', [c.rowMean(), c.op('Shape', [c.x])])],
  ['Gelu', 20, (c) => c.op('Gelu', [c.x])],
  ['Gelu by tanh', 20, (c) => c.op('Gelu', [c.x], { approximate: 'tanh' })],
  ['contrib Gelu', 17, (c) => c.contrib('Gelu', [c.x])],
  ['BiasGelu', 17, (c) => c.contrib('BiasGelu', [c.x, c.weight(WIDTH)])],
  ['FastGelu', 17, (c) => c.contrib('FastGelu', [c.x, c.weight(WIDTH)])],
  ['Reshape and Transpose', 17, (c) => c.op('Transpose', [c.heads()], { perm: [0, 2, 3, 1] })],
  [
    'Squeeze and Unsqueeze',
    11,
    (c) => c.op('Unsqueeze', [c.op('Squeeze', [c.rowMean()], { axes: [2] })], { axes: [0] }),
  ],
  ['Gather', 11, (c) => c.firstRow()],
  ['Gather from the end', 17, (c) => c.op('Gather', [c.x, c.index(-1)], { axis: 1 })],
  ['Slice', 17, (c) => c.op('Slice', [c.x, ...[1, 99, 1, 2].map((bound) => c.integers([bound]))])],
  ['Concat', 17, (c) => c.op('Concat', [c.x, c.rowMean(), c.op('Tanh', [c.x])], { axis: -1 })],
  ['Split', 17, (c) => c.op('Mul', c.multiOp('Split', [c.x], 4, { axis: 2 }).slice(1, 3))],
  ['ReduceSum by attribute', 11, (c) => c.op('ReduceSum', [c.x], { axes: [1], keepdims: 0 })],
  ['ReduceSum by input', 13, (c) => c.op('ReduceSum', [c.x, c.integers([1])])],
  ['ReduceMean by input', 18, (c) => c.op('ReduceMean', [c.x, c.integers([-2])], { keepdims: 0 })],
  ['MatMul by a weight', 17, (c) => c.op('MatMul', [c.x, c.weight(WIDTH, 3)])],
  ['MatMul of two values', 17, (c) => c.op('MatMul', [c.x, c.op('Transpose', [c.x], { perm: [0, 2, 1] })])],
  ['MatMul by a broadcast value', 17, (c) => c.op('MatMul', [c.x, c.op('Transpose', [c.firstRow()])])],
  ['Gemm', 17, (c) => c.op('Gemm', [c.firstRow(), c.weight(WIDTH, 3)], { alpha: { float: 0.5 } })],
  [
    'Gemm, transposed',
    11,
    (c) => c.op('Gemm', [c.firstRow(), c.weight(3, WIDTH), c.weight(3)], { transB: 1 }),
  ],
  ['Softmax over trailing axes', 11, (c) => c.op('Softmax', [c.x])],
  ['Softmax over one axis', 13, (c) => c.op('Softmax', [c.x], { axis: 1 })],
  [
    'LayerNormalization',
    17,
    (c) => c.op('LayerNormalization', [c.x, c.weight(WIDTH), c.weight(WIDTH)], { epsilon: { float: 0.1 } }),
  ],
  [
    'SkipLayerNormalization',
    17,
    (c) =>
      c.contrib('SkipLayerNormalization', [
        c.x,
        c.op('Tanh', [c.x]),
        c.weight(WIDTH),
        c.weight(WIDTH),
        c.weight(WIDTH),
      ]),
  ],
  ['Attention', 23, (c) => c.op('Attention', [c.projected(), c.projected(), c.projected()])],
  [
    'Attention, masked',
    23,
    (c) => c.op('Attention', [c.projected(), c.heads(), c.heads(), c.mask()], { scale: { float: 2 } }),
  ],
  [
    'contrib Attention',
    17,
    (c) => c.contrib('Attention', [c.x, c.weight(WIDTH, 3 * WIDTH), c.weight(3 * WIDTH)], { num_heads: 2 }),
  ],
];

function graphOf(opset: number, build: Row[2]) {
  const builder = new Case('case');
  const y = build(builder);
  const opsetImport = [
    { domain: '', version: opset },
    { domain: 'com.microsoft', version: 1 },
  ];
  return { y, graph: fromModel({ ...builder.toModel(), opsetImport }) };
}

async function derive(opset: number, build: Row[2]) {
  const { y, graph } = graphOf(opset, build);
  const feeds = (batch: number, length: number) => ({
    x: new Tensor(noise(batch * length * WIDTH), [batch, length, WIDTH]),
  });
  const probed = await probe(graph, feeds);
  const seedShape = probed.shapes[y].map((_, axis) => `size${axis}`);
  const derived = differentiate(graph, probed, {
    of: y,
    by: 'x',
    seed: (tape) => tape.multiply(tape.input('seed', 'float32', seedShape), 1),
  });
  return { y, forward: graph, ...derived };
}

test.each(cases)('%s agrees with finite differences', async (_name, opset, build) => {
  const { y, forward, graph, gradient } = await derive(opset, build);
  const runtime = { device: 'cpu', threads: 1 } as const;
  // A stage for each matrix, so that values cross between sessions.
  const [plain, backward] = [
    await StagedGraph.open(forward, [y], runtime),
    await StagedGraph.open(graph, [gradient], runtime, 1),
  ];

  // Sizes that the probe did not see, and values clear of the kinks at 0 and -0.5.
  const dims = [4, 3, WIDTH];
  const values = noise(sizeOf(dims)).map(
    (value) => (Math.floor(value * 10) + 0.2 + 0.6 * random.next()) / 10,
  );
  const at = async (x: Float32Array) => (await plain.run({ x: new Tensor(x, dims) }))[y];
  const output = await at(values);
  const seed = noise(output.size);
  const actual = (await backward.run({ x: new Tensor(values, dims), seed: new Tensor(seed, output.dims) }))[
    gradient
  ];

  expect(actual.dims).toEqual(dims);
  for (const [index, value] of values.entries()) {
    const moved = async (step: number) =>
      dot((await at(values.with(index, value + step))).data as Float32Array, seed);
    const expected = ((await moved(STEP)) - (await moved(-STEP))) / (2 * STEP);
    expect(Math.abs(Number(actual.data[index]) - expected)).toBeLessThan(1e-3 * (1 + Math.abs(expected)));
  }
  expect(
    graph.nodes.slice(forward.nodes.length).filter((node) => node.domain && !forward.nodes.includes(node)),
  ).toEqual([]);
  await Promise.all([plain.release(), backward.release()]);
});

test('every rule has a case', () => {
  const covered = new Set(
    cases.flatMap(([, opset, build]) => graphOf(opset, build).graph.nodes.map(operatorOf)),
  );
  expect([...rules.keys()].filter((operator) => !covered.has(operator))).toEqual([]);
});

test.each<[RegExp, number, Row[2]]>([
  [/no gradient: Cos, Floor/, 17, (c) => c.op('Floor', [c.op('Cos', [c.x])])],
  [/Cast/, 17, (c) => c.op('Cast', [c.op('Cast', [c.x], { to: 6 })], { to: 1 })],
  [/Gather/, 17, (c) => c.op('Gather', [c.x, c.integers([0, 0])], { axis: 1 })],
  [/Pow/, 17, (c) => c.op('Pow', [c.positive(), c.x])],
  [/Attention/, 23, (c) => c.op('Attention', [c.heads(), c.heads(), c.heads()], { is_causal: 1 })],
])('refuses with %s, and never gives a wrong gradient', async (message, opset, build) => {
  await expect(derive(opset, build)).rejects.toThrow(message);
});
