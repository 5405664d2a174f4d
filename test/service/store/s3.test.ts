import { once } from 'node:events';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { S3Store } from '../../../service/store/s3.js';

test('a bucket in another region is named as the cause, and its redirect is not followed', async () => {
  let requests = 0;
  const server = createServer((_, response) => {
    requests++;
    response.writeHead(301, { 'x-amz-bucket-region': 'eu-west-1', location: '/moved', connection: 'close' });
    response.end('<Error><Code>PermanentRedirect</Code></Error>');
  }).unref();
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const store = new S3Store('s3://models', {
    AWS_ENDPOINT_URL: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    AWS_ACCESS_KEY_ID: 'test',
    AWS_SECRET_ACCESS_KEY: 'test',
  });
  await expect(store.list('models/')).rejects.toThrow(/301 PermanentRedirect.*AWS_REGION.*eu-west-1/);
  expect(requests).toBe(1);
  server.close();
});
