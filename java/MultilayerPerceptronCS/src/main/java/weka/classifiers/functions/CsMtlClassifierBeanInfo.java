package weka.classifiers.functions;

import java.beans.IntrospectionException;
import java.beans.Introspector;
import java.beans.PropertyDescriptor;
import java.beans.SimpleBeanInfo;
import java.util.Map;

/** Gives WEKA's option editor a drop-down list for each option that names part of the data. */
public final class CsMtlClassifierBeanInfo extends SimpleBeanInfo {
  /** The editors are loaded by name, since the classifiers do not import the user interface. */
  private static final String EDITOR_PREFIX = "weka.classifiers.functions.csmtl.ui.ChoiceEditor$";

  private static final Map<String, String> EDITORS =
      Map.of("taskAttribute", "TaskAttribute", "primaryTask", "PrimaryTask", "group", "Group");

  @Override
  public PropertyDescriptor[] getPropertyDescriptors() {
    try {
      PropertyDescriptor[] properties =
          Introspector.getBeanInfo(CsMtlClassifier.class, Introspector.IGNORE_IMMEDIATE_BEANINFO)
              .getPropertyDescriptors();
      for (PropertyDescriptor property : properties) {
        String editor = EDITORS.get(property.getName());
        if (editor != null) {
          property.setPropertyEditorClass(Class.forName(EDITOR_PREFIX + editor));
        }
      }
      return properties;
    } catch (IntrospectionException | ClassNotFoundException e) {
      throw new IllegalStateException(e);
    }
  }
}
