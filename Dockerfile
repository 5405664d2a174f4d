# docker build -t priorlens .
# docker build -t priorlens:cuda --build-arg DEVICE=cuda .
ARG DEVICE=cpu
ARG NODE_IMAGE=node:24-bookworm-slim
# ONNX Runtime 1.31 is built for CUDA 13 and cuDNN 9, though its install script still says "cuda12".
ARG CUDA_IMAGE=nvidia/cuda:13.2.1-cudnn-runtime-ubuntu24.04

FROM ${NODE_IMAGE} AS build
WORKDIR /source
COPY package.json package-lock.json ./
RUN npm ci --ignore-scripts --no-audit --no-fund
COPY . .
RUN npm run build \
  && npm prune --omit=dev --ignore-scripts --no-audit --no-fund \
  && rm -r node_modules/onnxruntime-node/bin/*/darwin node_modules/onnxruntime-node/bin/*/win32 \
  && mkdir package \
  && mv dist models node_modules openapi.yaml package.json LICENSE package/ \
  && chmod -R a+rX package \
  && chmod a+x package/dist/cli/main.js

FROM build AS build-cuda
RUN ONNXRUNTIME_NODE_INSTALL=cuda12 node package/node_modules/onnxruntime-node/script/install.js

FROM ${CUDA_IMAGE} AS runtime-cuda
COPY --from=build /usr/local/bin/node /usr/local/bin/node
COPY --from=build-cuda /source/package /app
# Fails the build, and names the library, if the provider needs another CUDA than this image has.
# libcuda itself comes from the host's driver when the container starts.
RUN ldd /app/node_modules/onnxruntime-node/bin/*/linux/x64/libonnxruntime_providers_cuda.so >/tmp/needs \
  && ! grep -v 'libcuda\.so' /tmp/needs | grep 'not found'
ENV PRIORLENS_DEVICE=cuda

FROM ${NODE_IMAGE} AS runtime-cpu
COPY --from=build /source/package /app

FROM runtime-${DEVICE}
RUN ln -s /app/dist/cli/main.js /usr/local/bin/priorlens && install -d -o 1000 -g 1000 /data
ENV PRIORLENS_HOST=0.0.0.0 PRIORLENS_PORT=8080 PRIORLENS_STORE=/data/store MALLOC_MMAP_THRESHOLD_=1048576
USER 1000:1000
WORKDIR /data
EXPOSE 8080
ENTRYPOINT ["priorlens"]
CMD ["serve"]
