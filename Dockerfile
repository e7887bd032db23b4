FROM python:3.11-slim

# For a GPU worker, build with --build-arg TORCH_INDEX= to take torch's default build, which has CUDA.
ARG TORCH_INDEX=https://download.pytorch.org/whl/cpu
ENV PIP_NO_CACHE_DIR=1 PYTHONUNBUFFERED=1

# Reads photographs of Malayalam and Assamese.
RUN apt-get update \
    && apt-get install --yes --no-install-recommends tesseract-ocr tesseract-ocr-asm tesseract-ocr-mal \
    && rm -rf /var/lib/apt/lists/*

WORKDIR /source
COPY requirements.txt .
RUN pip install ${TORCH_INDEX:+--index-url "$TORCH_INDEX"} "$(grep '^torch==' requirements.txt)" \
    && pip install --requirement requirements.txt
COPY . .
RUN pip install --no-deps . \
    && useradd --create-home --uid 1000 zhupi \
    && install -d -o zhupi -m 700 /data /files /models

USER zhupi
WORKDIR /data
ENV ZHUPI_DATA=/data HF_HOME=/models
EXPOSE 8000
ENTRYPOINT ["zhupi"]
CMD ["serve", "--host"]
