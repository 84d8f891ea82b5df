/* An extension module that calls the shared library. It declares the few parts of CPython's
   stable ABI that it uses, since Python.h would need Pyodide's pyconfig.h. */
typedef struct PyObject PyObject;
typedef struct {
  const char *name;
  PyObject *(*function)(PyObject *, PyObject *);
  int flags;
  const char *doc;
} PyMethodDef;
typedef struct {
  long reference_count;
  void *type, *init;
  long index;
  void *copy;
  const char *name, *doc;
  long size;
  PyMethodDef *methods;
  void *slots, *traverse, *clear, *free;
} PyModuleDef;
enum { METH_O = 8 };

long PyLong_AsLong(PyObject *);
PyObject *PyLong_FromLong(long);
PyObject *PyModuleDef_Init(PyModuleDef *);
long triple(long);

static PyObject *call_triple(PyObject *module, PyObject *value) {
  return PyLong_FromLong(triple(PyLong_AsLong(value)));
}

static PyMethodDef methods[] = {{"triple", call_triple, METH_O, 0}, {0}};
static PyModuleDef definition = {.reference_count = 1, .name = "_native", .methods = methods};

PyObject *PyInit__native(void) { return PyModuleDef_Init(&definition); }
