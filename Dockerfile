FROM python:3.15-slim AS build
RUN python -m venv /opt/kinpath
COPY . /source
RUN /opt/kinpath/bin/pip install --no-cache-dir /source

FROM python:3.15-slim
COPY --from=build /opt/kinpath /opt/kinpath
RUN useradd --create-home kinpath && install -d -m 700 -o kinpath /data
USER kinpath
# The installed package is read-only to this user, so compiled kernels are kept with the data.
ENV PATH=/opt/kinpath/bin:$PATH KINPATH_WORKSPACE=/data/workspace NUMBA_CACHE_DIR=/data/kernels
VOLUME /data
EXPOSE 8000
HEALTHCHECK --start-period=3m CMD ["python", "-c", "import urllib.request as r; r.urlopen('http://127.0.0.1:8000/health')"]
ENTRYPOINT ["kinpath"]
CMD ["serve", "--host", "0.0.0.0", "--port", "8000"]
