package weka.classifiers.functions.csmtl.network;

import java.io.Serializable;

/** A stub of formats 1 and 2. The reader derives the shape from the schema. */
record Shape(Object levels, int classes, int tasks) implements Serializable {}
