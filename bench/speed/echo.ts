import type { AddressInfo } from 'node:net';
import express from 'express';

// The least that an Express service can do. It is forked, and tells its parent the port.
const server = express()
  .disable('etag')
  .post('/echo', express.json(), (request, response) => void response.json(request.body))
  .listen(0, '127.0.0.1', () => process.send!((server.address() as AddressInfo).port));
